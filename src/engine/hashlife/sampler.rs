//! An even sample of a sequence of squares whose length is not known in advance.

use crate::store::Id;

/// A full sample is thinned to half of this.
const MAX_SAMPLES: usize = 256;
const FIRST_INTERVAL: usize = 32;

#[derive(Default)]
pub(super) struct Sampler {
    pub squares: Vec<Id>,
    thinnings: u32,
    /// The jobs to pass over before the next is taken.
    skip: usize,
}

impl Sampler {
    #[inline]
    pub fn see(&mut self, jobs: &[Id], square_of: impl Fn(Id) -> Id) {
        while let Some(&job) = jobs.get(self.skip) {
            self.take(square_of(job));
        }
        self.skip -= jobs.len();
    }

    #[cold]
    fn take(&mut self, square: Id) {
        if self.squares.len() == MAX_SAMPLES {
            self.squares = self.squares.iter().copied().step_by(2).collect();
            self.thinnings += 1;
        }
        self.squares.push(square);
        self.skip += FIRST_INTERVAL << self.thinnings;
    }
}
