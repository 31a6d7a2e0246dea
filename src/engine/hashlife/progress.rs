//! How far a step has come.
//!
//! A step's generations are shared out evenly: among the chunks of a list, and between the two
//! stages of a chunk. Each thread knows the share that lies before its own work, and the step has
//! come as far as the thread that is furthest behind.

use crate::geometry::Level;
use crate::light_cone::LightCone;

/// Generations are counted up to 2 to this power, which an `f64` can hold.
const MAX_EXPONENT: u32 = 1000;

/// The progress of an unfinished step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reach {
    /// An estimate of the generations that its work amounts to.
    pub generations: f64,
    /// The exponent of a smaller step that it has done for all of the pattern, on its way.
    pub complete: Option<u32>,
}

impl Reach {
    /// That of a thread with no work, which holds nothing back.
    pub(super) const IDLE: Self = Self { generations: f64::INFINITY, complete: Some(u32::MAX - 1) };

    pub(super) fn min(self, other: Self) -> Self {
        Self {
            generations: self.generations.min(other.generations),
            complete: self.complete.min(other.complete),
        }
    }
}

/// 2^`exponent`, as progress counts it.
pub(crate) fn power_of_two(exponent: u32) -> f64 {
    f64::from(exponent.min(MAX_EXPONENT)).exp2()
}

/// Where some work lies in its step.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub before: Reach,
    /// The work's own share.
    generations: f64,
    /// Whether it covers all of the pattern.
    is_whole: bool,
}

impl Position {
    pub fn of_step(generations: f64) -> Self {
        Self { before: Reach::default(), generations, is_whole: true }
    }

    /// That of `len` jobs, after `done`, of a list of `total`.
    #[inline]
    pub fn of_chunk(self, done: usize, len: usize, total: usize) -> Self {
        if len == total {
            return self;
        }
        let of_job = self.generations / total as f64;
        let before =
            Reach { generations: self.before.generations + of_job * done as f64, ..self.before };
        Self { before, generations: of_job * len as f64, is_whole: false }
    }

    /// That of work which comes first, and is not counted.
    pub fn uncounted(self) -> Self {
        Self { generations: 0.0, is_whole: false, ..self }
    }

    /// Those of the two stages of squares of `level` that go as far as they can see.
    #[inline]
    pub fn of_stages(self, cone: LightCone, level: Level) -> [Self; 2] {
        let exponent = cone.exponent_at(level) - 1;
        let generations =
            if exponent < MAX_EXPONENT { self.generations / 2.0 } else { self.generations };
        let complete = self.before.complete.or(self.is_whole.then_some(exponent));
        let before = Reach { generations: self.before.generations + generations, complete };
        [Self { generations, ..self }, Self { before, generations, ..self }]
    }
}

/// Adds up the progress of a step that starts again and again, and each time skips what is done.
pub(super) struct Meter {
    pub reach: Reach,
    /// The generations of the whole step.
    whole: f64,
    /// The reach when the attempt began, and the first reading since.
    attempt: Option<(f64, f64)>,
}

impl Meter {
    pub fn new(done: f64, whole: f64) -> Self {
        Self { reach: Reach { generations: done.min(whole), complete: None }, whole, attempt: None }
    }

    pub fn restart(&mut self) {
        self.attempt = None;
    }

    pub fn read(&mut self, reading: Reach) {
        let (done, first) =
            *self.attempt.get_or_insert((self.reach.generations, reading.generations));
        let generations = done + (reading.generations - first) * (1.0 - done / self.whole);
        self.reach.generations =
            self.reach.generations.max(generations).max(reading.generations).min(self.whole);
        self.reach.complete = self.reach.complete.max(reading.complete);
    }
}
