//! The generation on show, the way to the next one, and the way back.

use farlife::pictures::{Character, Glyphs};
use farlife::{BigUint, Control, ErrorKind, Rect, Result, Snapshot, Universe};
use std::collections::VecDeque;

/// Earlier frames kept for stepping back. Any other is computed again from the first.
const HISTORY: usize = 32;

pub struct Timeline {
    /// At the generation on show, except during [`Self::work`].
    pub universe: Universe,
    pub population: BigUint,
    pub bounds: Option<Rect>,
    shown: Snapshot,
    /// In order of generation. The first is the pattern as it was read, while memory allows.
    history: VecDeque<Snapshot>,
    goal: Option<BigUint>,
    /// How far the way to the goal had come when it was interrupted.
    underway: Option<Snapshot>,
}

impl Timeline {
    pub fn new(universe: Universe) -> Self {
        Self {
            population: universe.population(),
            bounds: universe.bounding_box(),
            shown: universe.snapshot(),
            history: VecDeque::new(),
            goal: None,
            underway: None,
            universe,
        }
    }

    pub fn generation(&self) -> &BigUint {
        self.shown.generation()
    }

    pub fn goal(&self) -> Option<&BigUint> {
        self.goal.as_ref()
    }

    /// The first generation that can still be reached.
    pub fn earliest(&self) -> &BigUint {
        self.history.front().unwrap_or(&self.shown).generation()
    }

    /// Sets the goal, or the earliest generation if that is later.
    pub fn aim(&mut self, goal: BigUint) {
        let goal = goal.max(self.earliest().clone());
        self.underway.take_if(|underway| *underway.generation() > goal);
        self.goal = Some(goal);
    }

    pub fn abandon(&mut self) {
        (self.goal, self.underway) = (None, None);
    }

    /// Moves towards the goal, and says whether that is now on show. An error abandons it.
    pub fn work(&mut self, control: &mut Control) -> Result<bool> {
        let Some(goal) = self.goal.clone() else { return Ok(false) };
        let is_before_goal = |known: &&Snapshot| *known.generation() <= goal;
        let known = self.history.iter().chain([&self.shown]).chain(&self.underway);
        let nearest = known.filter(is_before_goal).max_by_key(|known| known.generation()).cloned();
        self.underway = None;
        nearest.map_or(Ok(()), |nearest| go_to(&mut self.universe, &nearest))?;
        let error = loop {
            match self.universe.advance_with(&goal - self.universe.generation(), control) {
                Ok(()) => {
                    self.arrive();
                    return Ok(true);
                }
                Err(error) if error.kind() == ErrorKind::Memory && self.forget() => {}
                Err(error) => break error,
            }
        };
        self.underway = Some(self.universe.snapshot());
        go_to(&mut self.universe, &self.shown)?;
        if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::TimedOut)
            && goal >= *self.earliest()
        {
            return Ok(false);
        }
        self.abandon();
        Err(error)
    }

    /// The lines of characters for `dots`, at the cost of earlier frames if memory is short.
    pub fn draw(&mut self, glyphs: Glyphs, dots: &Rect, zoom: u32) -> Result<Vec<Vec<Character>>> {
        loop {
            match glyphs.lines(&mut self.universe, dots, zoom) {
                Err(error) if error.kind() == ErrorKind::Memory && self.forget() => {}
                lines => return lines,
            }
        }
    }

    fn arrive(&mut self) {
        self.abandon();
        if self.universe.generation() == self.generation() {
            return;
        }
        self.history.push_back(std::mem::replace(&mut self.shown, self.universe.snapshot()));
        self.history.retain(|earlier| earlier.generation() < self.shown.generation());
        if self.history.len() > HISTORY {
            self.history.remove(1);
        }
        (self.population, self.bounds) = (self.universe.population(), self.universe.bounding_box());
    }

    /// Gives up the recent frames, or else the first. False if there was nothing to give up.
    fn forget(&mut self) -> bool {
        let held = self.history.len();
        self.history.truncate(usize::from(held > 1));
        held > 0
    }
}

/// Restoring makes the engine forget the periods that it has seen, so it is done only if needed.
fn go_to(universe: &mut Universe, snapshot: &Snapshot) -> Result<()> {
    if universe.generation() == snapshot.generation() { Ok(()) } else { universe.restore(snapshot) }
}
