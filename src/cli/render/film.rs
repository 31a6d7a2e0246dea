//! The frames of an animation: a first pass finds what they must hold, and a second draws them.

use super::bitmap::Gif;
use super::frame::{Frame, Room, Subject, centre, moved};
use super::job::Job;
use crate::cli::failure::{Failure, Outcome};
use farlife::{BigInt, BigUint, Rect, Universe};

const ROOM: Room = Room::AtMost { size: (800, 800), cell_pixels: 16 };

/// Draws the GIF, and gives its first frame.
pub fn draw(job: &Job, universe: &mut Universe) -> Outcome<Frame> {
    let (film, subject) = Film::plan(job, universe)?;
    let frame = job.reserve(Frame::fit(&subject, job.room(ROOM)), universe)?;
    job.fill(|out| film.shoot(job, universe, &frame, Gif::new(out, frame.size, job.args.delay)?))?;
    Ok(frame)
}

struct Film {
    start: BigUint,
    step: BigUint,
    frames: u32,
    /// How far the view moves in one whole loop.
    travel: (BigInt, BigInt),
}

impl Film {
    /// Runs through the frames and comes back. The subject is in the first frame's place.
    fn plan(job: &Job, universe: &mut Universe) -> Outcome<(Self, Subject)> {
        let (args, start) = (job.args, universe.snapshot());
        let (crop, follows) = (args.crop.crop.as_ref(), args.follow);
        let mut film = Self {
            start: start.generation().clone(),
            step: args.step.clone().unwrap_or(1u8.into()),
            frames: args.frames(),
            travel: Default::default(),
        };
        let settled = Subject::choose(crop, universe, None);
        if settled.has_edges && !follows {
            return Ok((film, settled));
        }
        // A ship's speed is taken over the whole loop, so that whole periods join up.
        let mut boxes = Vec::new();
        for frame in 0..film.frames + u32::from(follows) {
            job.advance(universe, &film.generation(frame))?;
            boxes.extend(universe.bounding_box());
        }
        universe.restore(&start)?;
        if follows && let [first, .., last] = &boxes[..] {
            let (from, to) = (centre(first), centre(last));
            let per_loop = |distance: BigInt| distance * film.frames / (boxes.len() - 1);
            film.travel = (per_loop(to.0 - from.0), per_loop(to.1 - from.1));
        }
        let brought_back = (0..film.frames).zip(&boxes).map(|(frame, bounds)| {
            let (x, y) = film.shift(frame);
            moved(bounds, &(-x, -y))
        });
        let subject = match brought_back.reduce(|all, one| all.union(&one)) {
            Some(cells) if crop.is_none() => Subject { cells, has_edges: false },
            _ => settled,
        };
        Ok((film, subject))
    }

    fn generation(&self, frame: u32) -> BigUint {
        &self.start + &self.step * frame
    }

    fn shift(&self, frame: u32) -> (BigInt, BigInt) {
        (&self.travel.0 * frame / self.frames, &self.travel.1 * frame / self.frames)
    }

    /// Leaves the universe at the last frame, cropped.
    fn shoot(
        &self,
        job: &Job,
        universe: &mut Universe,
        first: &Frame,
        mut gif: Gif,
    ) -> Outcome<()> {
        for frame in 0..self.frames {
            job.advance(universe, &self.generation(frame))?;
            job.check()?;
            job.line.show(|| format!("frame {} of {}", frame + 1, self.frames));
            let shift = self.shift(frame);
            let crop: Option<Rect> = job.args.crop.crop.as_ref().map(|crop| moved(crop, &shift));
            let whole = universe.snapshot();
            crop.iter().try_for_each(|crop| universe.crop(crop)).map_err(Failure::stop)?;
            gif.add(&first.moved(&shift), universe)?;
            if crop.is_some() && frame + 1 < self.frames {
                universe.restore(&whole)?;
            }
        }
        gif.finish()
    }
}
