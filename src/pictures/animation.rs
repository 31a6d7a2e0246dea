//! The first pass over an animation, which finds what its frames must hold and how the view moves.

use super::frame::{Source, Subject};
use super::options::Picture;
use crate::error::{Error, Result};
use num_bigint::{BigInt, BigUint};

pub struct Animation<'a> {
    picture: &'a Picture,
    start: BigUint,
    /// How far the view moves in one whole loop.
    travel: (BigInt, BigInt),
}

impl<'a> Animation<'a> {
    /// Runs through the frames and comes back. The subject is in the first frame's place.
    pub fn plan(picture: &'a Picture, source: &mut Source) -> Result<(Self, Subject)> {
        let start = source.universe.generation().clone();
        let mut animation = Self { picture, start, travel: Default::default() };
        let still = picture.subject(source.universe);
        if still.has_edges && !picture.follow {
            return Ok((animation, still));
        }
        let first_frame = source.universe.snapshot();
        // A ship's speed is taken over the whole loop, so that whole periods join up.
        let mut boxes = Vec::new();
        for frame in 0..picture.frames + u32::from(picture.follow) {
            animation.go_to(frame, source)?;
            boxes.extend(source.universe.bounding_box());
        }
        source.universe.restore(&first_frame)?;
        if picture.follow
            && let [first, .., last] = &boxes[..]
        {
            let (from, to) = (first.centre(), last.centre());
            let per_loop = |distance: BigInt| distance * picture.frames / (boxes.len() - 1);
            animation.travel = (per_loop(to.0 - from.0), per_loop(to.1 - from.1));
        }
        let brought_back = (0..picture.frames).zip(&boxes).map(|(frame, bounds)| {
            let (x, y) = animation.shift(frame);
            bounds.translated(-x, -y)
        });
        let subject = match brought_back.reduce(|all, one| all.union(&one)) {
            Some(cells) if picture.crop.is_none() => Subject { cells, has_edges: false },
            _ => still,
        };
        Ok((animation, subject))
    }

    /// Moves on to `frame` from the one before it.
    pub fn go_to(&self, frame: u32, source: &mut Source) -> Result<()> {
        if frame > 0 {
            (source.advance)(source.universe, self.picture.step.clone())?;
        }
        if *source.universe.generation() != &self.start + &self.picture.step * frame {
            return Err(Error::invalid(
                "`advance` did not move on by the generations it was given",
            ));
        }
        Ok(())
    }

    /// How far the view has moved by `frame`.
    pub fn shift(&self, frame: u32) -> (BigInt, BigInt) {
        let frames = self.picture.frames;
        (&self.travel.0 * frame / frames, &self.travel.1 * frame / frames)
    }
}
