//! The frames of a timeline, of which the last is read.

use crate::error::{Error, Result, quoted};
use crate::format::numbers::{checked_generation, flat_number, generation, too_late};
use crate::format::reader::Reader;
use crate::format::text::words;
use num_bigint::BigUint;

/// A step with more bits than this is far beyond the limit for a generation.
const MAX_STEP_BITS: u64 = 1 << 13;

/// The line `#FRAMES count start base^exponent`.
struct Schedule {
    count: u64,
    start: BigUint,
    step: BigUint,
}

/// The line `#FRAME index node`.
struct Frame {
    index: u64,
    node: usize,
}

#[derive(Default)]
pub(super) struct Timeline {
    schedule: Option<Schedule>,
    last: Option<Frame>,
}

impl Timeline {
    pub fn set_schedule(&mut self, fields: &[u8]) -> Result<()> {
        let [count, start, step, ..] = words(fields).take(3).collect::<Vec<_>>()[..] else {
            return Err(malformed("#FRAMES COUNT START BASE^EXPONENT", fields));
        };
        self.schedule = Some(Schedule {
            count: natural(count)?,
            start: generation(start)?,
            step: power(step)?,
        });
        Ok(())
    }

    pub fn add_frame(&mut self, fields: &[u8], last_node: usize) -> Result<()> {
        let [index, node] = words(fields).take(2).collect::<Vec<_>>()[..] else {
            return Err(malformed("#FRAME INDEX NODE", fields));
        };
        let (index, node) = (natural(index)?, natural(node)?);
        if node > last_node as u64 {
            return Err(Error::invalid(format!(
                "frame {index} refers to node {node}, which does not come before it"
            )));
        }
        self.last = Some(Frame { index, node: node as usize });
        Ok(())
    }

    /// Sets the generation of the last frame, and returns its node.
    pub fn finish(self, reader: &mut Reader) -> Result<Option<usize>> {
        let frames = self.last.as_ref().map_or(0, |frame| frame.index + 1);
        if let Some(schedule) = &self.schedule
            && frames < schedule.count
        {
            reader.warn(format!(
                "the file may be cut short: it has {frames} of the {} frames of its timeline",
                schedule.count
            ));
        }
        let Some(Frame { index, node }) = self.last else { return Ok(None) };
        if let Some(Schedule { start, step, .. }) = self.schedule {
            reader.generation = checked_generation(start + step * index)?;
        }
        reader.warn("the file has a timeline; only its last frame was read");
        Ok(Some(node))
    }
}

fn malformed(form: &str, fields: &[u8]) -> Error {
    Error::invalid(format!("expected {form}, not {}", quoted(fields)))
}

fn natural(word: &[u8]) -> Result<u64> {
    u64::try_from(flat_number(word)?)
        .map_err(|_| Error::invalid(format!("{} in a timeline is negative", quoted(word))))
}

/// A number such as `2^10`, or a plain one.
fn power(word: &[u8]) -> Result<BigUint> {
    let Some(caret) = memchr::memchr(b'^', word) else { return generation(word) };
    let (base, exponent) = (generation(&word[..caret])?, natural(&word[caret + 1..])?);
    if base.bits().saturating_mul(exponent) > MAX_STEP_BITS {
        return Err(too_late());
    }
    Ok(base.pow(exponent as u32))
}
