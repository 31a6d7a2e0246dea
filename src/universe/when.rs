//! The first generation at which something enters a rectangle.

use super::Universe;
use crate::count::is_within_limit;
use crate::engine::{Control, Evolution, Leap, Run};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::rule::Topology;
use crate::tree::{Root, SetOperation};
use num_bigint::{BigInt, BigUint};
use num_traits::One;
use std::time::Instant;

impl Universe {
    /// The first generation at which a cell of `rect` that is dead now is alive, if there is one
    /// within the next `generations`. It is counted as [`generation`](Self::generation) is.
    ///
    /// It works on a copy, which counts against the memory limit. It takes a few jumps for each bit of
    /// the answer. But under Larger than Life and rules of 256 states, it must take single steps for
    /// as long as live cells are next to `rect`.
    ///
    /// ```
    /// use farlife::{Control, Rect, Universe};
    ///
    /// let row = Rect::new(0, 1_000_002, 2_000_000, 1).unwrap();
    /// let entered = Universe::builtin("glider")?.when(&row, 1u64 << 40, &mut Control::new())?;
    /// assert_eq!(entered, Some(3_999_997u32.into()));
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn when(
        &self,
        rect: &Rect,
        generations: impl Into<BigInt>,
        control: &mut Control,
    ) -> Result<Option<BigUint>> {
        let (started, steps) = (Instant::now(), generations.into().to_biguint());
        let last = steps.ok_or_else(|| Error::invalid("the count of generations is negative"))?
            + self.generation();
        if !is_within_limit(&last) {
            return Err(Error::limit("the search would pass the limit of generation 10^1000"));
        }
        let trail = self.rule().with_trail(self.generation().bit(0), self.budget().limit());
        let has_trail = trail.is_some();
        let Self { cache, mut evolution, settings, mut statistics, .. } = self.copy_under_with(
            trail.unwrap_or_else(|| self.rule().clone()),
            self.budget(),
            control,
            started,
        )?;
        control.after(started.elapsed(), |control| {
            let mut run = Run::new(&cache, settings, &mut statistics, control)?;
            let start = run.state_of(&mut evolution)?.root;
            let start = run.cropped(&start, rect)?;
            let mut entry = Entry { run, rect, start, last };
            if has_trail { entry.by_bisection(evolution) } else { entry.by_steps(evolution) }
        })
    }
}

struct Entry<'a> {
    run: Run<'a>,
    rect: &'a Rect,
    /// The cells that the rectangle had at first.
    start: Root,
    /// The last generation to look at.
    last: BigUint,
}

impl Entry<'_> {
    fn has_new_cells(&mut self, evolution: &mut Evolution) -> Result<bool> {
        let root = self.run.state_of(evolution)?.root;
        let inside = self.run.cropped(&root, self.rect)?;
        Ok(!self.run.combined(&inside, SetOperation::Difference, &self.start)?.tree().is_empty())
    }

    /// For a rule that leaves a trail, under which a rectangle that has been entered stays so.
    ///
    /// Jumps double until one enters, and then halve. So an early answer is quick however far `last` is.
    fn by_bisection(&mut self, mut before: Evolution) -> Result<Option<BigUint>> {
        let (first, mut leap) = (before.generation.clone(), Leap::default());
        let mut entered = loop {
            if before.generation == self.last {
                return Ok(None);
            }
            let jump = (&before.generation - &first).max(BigUint::one());
            let (mut later, target) = (before.clone(), jump + &before.generation);
            leap.advance(&mut self.run, &mut later, (&target).min(&self.last))?;
            if self.has_new_cells(&mut later)? {
                break later.generation;
            }
            before = later;
        };
        while &before.generation + 1u8 < entered {
            let jump = BigUint::one() << ((&entered - &before.generation - 1u8).bits() - 1);
            let (mut later, target) = (before.clone(), jump + &before.generation);
            leap.clone().advance(&mut self.run, &mut later, &target)?;
            if self.has_new_cells(&mut later)? { entered = target } else { before = later }
        }
        Ok(Some(entered))
    }

    /// For any rule. It looks at every generation at which light could have reached the rectangle.
    fn by_steps(&mut self, mut now: Evolution) -> Result<Option<BigUint>> {
        let (mut leap, mut earlier) = (Leap::default(), self.run.state_of(&mut now)?.root);
        for looks in 1u64.. {
            if now.generation == self.last {
                break;
            }
            let root = self.run.state_of(&mut now)?.root;
            if looks > 1 && root.tree() == earlier.tree() {
                // All that will ever happen has happened.
                break;
            }
            let jump = self.safe_jump(&root, &(&self.last - &now.generation))?;
            if looks.is_power_of_two() {
                earlier = root;
            }
            let target = jump + &now.generation;
            leap.advance(&mut self.run, &mut now, &target)?;
            if self.has_new_cells(&mut now)? {
                return Ok(Some(target));
            }
        }
        Ok(None)
    }

    /// A power of two, up to `most`, before whose last generation the rectangle cannot be entered.
    fn safe_jump(&mut self, root: &Root, most: &BigUint) -> Result<BigUint> {
        let (rule, mut jump) = (self.run.rule(), BigUint::one());
        let joined = rule.grid().filter(|grid| grid.topology != Topology::Plane);
        while &jump * 2u8 <= *most && !rule.fills_space() {
            self.run.poll()?;
            let near = self.rect.grown((&jump * 2u8 - 1u8) * rule.family().reach());
            if joined.is_some_and(|grid| !grid.covers(&near))
                || !self.run.cropped(root, &near)?.tree().is_empty()
            {
                break;
            }
            jump *= 2u8;
        }
        Ok(jump)
    }
}
