//! The runs of an RLE file, read as a stream.

use super::block::{Block, Item, MAX_TRAVEL};
use crate::error::{Error, Result, quoted};
use crate::format::numbers::{moved, with_digit};
use crate::format::reader::Reader;
use crate::format::source::Source;
use crate::format::text::{is_fence, leading_blank};
use crate::geometry::{FLAT_LIMIT, Point};
use crate::kernel::with_wide_vectors;
use crate::tree::Tree;

/// The bytes that one item may need to look at.
const LOOKAHEAD: usize = 16;

pub(super) struct Body {
    pub tree: Tree,
    /// The extent of all runs, dead ones too.
    pub width: u64,
    pub height: u64,
    /// Whether it ended with `!`.
    pub is_closed: bool,
    pub ends_in_count: bool,
}

struct Decoder {
    x: u64,
    y: u64,
    width: u64,
    /// The digits read since the last symbol.
    count: u64,
    has_leading_zero: bool,
    /// Whether `B` and `O` stand for `b` and `o`.
    is_upper_case: bool,
    /// Whether the last cells were not `b` or `o`, so that the quick loop would stop at the next.
    follows_state: bool,
}

enum Next {
    More,
    Comment,
    /// A state was met for the first time, and the builder wants its line.
    NewState,
    End {
        is_closed: bool,
    },
}

impl Decoder {
    /// Whether [`Self::quick`] may go on. It is left out near the limit, so its sums need no check.
    fn may_be_quick(&self) -> bool {
        let is_between_items = self.count == 0 && !self.has_leading_zero;
        let is_near_limit = self.x.max(self.y) + MAX_TRAVEL >= FLAT_LIMIT as u64;
        is_between_items && !self.follows_state && !is_near_limit
    }

    /// Decodes a block of the commonest items, and returns the bytes taken.
    #[inline(always)]
    fn quick(&mut self, text: &[u8], reader: &mut Reader) -> Result<usize> {
        let block = Block::new(text);
        // An item's x is `start` plus its sum. After a `$`, `start` is negative, and wraps.
        let (mut start, mut y) = (self.x, self.y);
        for Item { at, count, sum } in block.items() {
            let x = start.wrapping_add(sum);
            if text[at] == b'o' {
                reader.cells.run(x, y, count, 1)?;
            } else {
                self.width = self.width.max(x);
                (start, y) = ((sum + count).wrapping_neg(), y + count);
            }
        }
        (self.x, self.y) = (start.wrapping_add(block.sum()), y);
        Ok(block.len)
    }

    /// Decodes whatever `text` starts with, and says how long it was.
    #[inline(never)]
    fn careful(&mut self, text: &[u8], reader: &mut Reader) -> Result<(usize, Next)> {
        let (state, length) = match *text {
            [b'\n' | b' ', ..] => {
                let blanks = text.iter().take_while(|byte| matches!(byte, b'\n' | b' '));
                return Ok((blanks.count(), Next::More));
            }
            [digit @ b'0'..=b'9', ..] => {
                self.count = with_digit(self.count, digit)?;
                self.has_leading_zero = self.count == 0;
                return Ok((1, Next::More));
            }
            [b'!', ..] => return Ok((1, Next::End { is_closed: true })),
            [b'#', ..] => return Ok((1, Next::Comment)),
            [b'$', ..] => {
                self.width = self.width.max(self.x);
                (self.x, self.y) = (0, moved(self.y, self.take_count()?)?);
                return Ok((1, Next::More));
            }
            [b'b' | b'.', ..] => (0, 1),
            [b'B', ..] if self.is_upper_case => (0, 1),
            [b'O', ..] if self.is_upper_case => (1, 1),
            [letter @ b'A'..=b'X', ..] => (u64::from(letter - b'A') + 1, 1),
            [prefix @ b'p'..=b'y', letter @ b'A'..=b'X', ..] => {
                (24 * u64::from(prefix - b'o') + u64::from(letter - b'A') + 1, 2)
            }
            [b'o'..=b'z', ..] => (1, 1),
            _ => {
                if let Some(length) = leading_blank(text) {
                    return Ok((length, Next::More));
                }
                let line = text.split(|&byte| byte == b'\n').next().unwrap_or(text);
                if is_fence(line) {
                    return Ok((0, Next::End { is_closed: false }));
                }
                return Err(Error::invalid(format!(
                    "{} is not RLE, whose cells are `b` and `o`, or `.` and capitals",
                    quoted(&line[..line.len().min(12)])
                )));
            }
        };
        self.follows_state = !matches!(text[0], b'b' | b'o');
        let (x, len) = (self.x, self.take_count()?);
        self.x = moved(x, len)?;
        reader.cells.run(x, self.y, len, state)?;
        Ok((length, if reader.cells.wants_line() { Next::NewState } else { Next::More }))
    }

    fn take_count(&mut self) -> Result<u64> {
        if self.has_leading_zero {
            return Err(Error::invalid(
                "a run has the count 0, which programs read in different ways",
            ));
        }
        Ok(std::mem::take(&mut self.count).max(1))
    }

    /// Decodes `text` up to `safe`, past which an item might be incomplete. `at` follows along.
    #[inline(always)]
    fn decode(
        &mut self,
        text: &[u8],
        safe: usize,
        at: &mut usize,
        reader: &mut Reader,
    ) -> Result<Next> {
        while *at < safe {
            let quickly =
                if self.may_be_quick() { self.quick(&text[*at..safe], reader)? } else { 0 };
            *at += quickly;
            if quickly < Block::LEAST_WHOLE && *at < safe {
                let (length, next) = self.careful(&text[*at..], reader)?;
                *at += length;
                if !matches!(next, Next::More) {
                    return Ok(next);
                }
            }
        }
        Ok(Next::More)
    }
}

pub(super) fn read(source: &mut Source, reader: &mut Reader, corner: &Point) -> Result<Body> {
    let letters =
        source.peek(1 << 12)?.iter().take(1 << 12).take_while(|byte| !b"!#[`<".contains(byte));
    let mut letters = letters.filter(|byte| byte.is_ascii_alphabetic() || **byte == b'.');
    let is_upper_case = reader.cells.has_two_states()
        && letters.clone().any(|&byte| byte == b'O')
        && letters.all(|byte| b"BO".contains(byte));
    reader.cells.start_runs_at(corner);
    let mut decoder = Decoder {
        x: 0,
        y: 0,
        width: 0,
        count: 0,
        has_leading_zero: false,
        is_upper_case,
        follows_state: false,
    };
    let is_closed = loop {
        let text = source.peek(2 * LOOKAHEAD)?;
        if text.is_empty() {
            break false;
        }
        let (safe, mut at) =
            (if text.len() < 2 * LOOKAHEAD { text.len() } else { text.len() - LOOKAHEAD }, 0);
        let next = with_wide_vectors(
            #[inline(always)]
            || decoder.decode(text, safe, &mut at, reader),
        );
        source.consume(at);
        match next.map_err(|error| error.at_line(source.line_number()))? {
            Next::More => {}
            Next::NewState => reader.cells.give_line(source.line_number()),
            Next::Comment => {
                if let Some((_, line)) = source.next_line()? {
                    reader.notes.hash_line(line);
                }
            }
            Next::End { is_closed } => break is_closed,
        }
    };
    let Decoder { x, y, width, count, .. } = decoder;
    let tree = reader.cells.finish_runs()?;
    Ok(Body {
        tree,
        width: width.max(x),
        height: y + u64::from(x > 0),
        is_closed,
        ends_in_count: count > 0,
    })
}
