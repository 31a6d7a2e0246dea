//! What follows a pattern's name: `@+100@flip_x@5,-3@home`.

use crate::count::{parse_count, parse_signed};
use crate::engine::Control;
use crate::error::{Error, Result, quoted};
use crate::universe::{Symmetry, Universe};
use num_bigint::{BigInt, BigUint};
use std::sync::Arc;
use std::time::Instant;

#[derive(Clone)]
pub(super) struct Moves {
    text: Arc<str>,
    moves: Arc<[Move]>,
}

enum Move {
    Advance(BigUint),
    Shift(BigInt, BigInt),
    Turn(Symmetry),
    Home,
}

impl Moves {
    /// `text` is empty, or starts with an `@`.
    pub fn parse(text: &str) -> Result<Self> {
        let parse = |word| Move::parse(word).map_err(|error| in_move(error, word));
        Ok(Self { text: text.into(), moves: words(text).map(parse).collect::<Result<_>>()? })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The time limit of `control` counts from `started`.
    pub fn apply(
        &self,
        universe: &mut Universe,
        control: &mut Control,
        started: Instant,
    ) -> Result<()> {
        self.moves.iter().zip(words(&self.text)).try_for_each(|(one, word)| {
            let outcome = control.after(started.elapsed(), |control| one.apply(universe, control));
            outcome.map_err(|error| in_move(error, word))
        })
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('@').skip(1)
}

fn in_move(error: Error, word: &str) -> Error {
    error.prefixed(&format!("the move {}: ", quoted(format!("@{word}"))))
}

impl Move {
    fn parse(word: &str) -> Result<Self> {
        let word = word.trim();
        if let Some(count) = word.strip_prefix('+') {
            return parse_count(count).map(Self::Advance).map_err(|error| {
                match word.contains(',') {
                    true => Error::invalid(format!("{error}; a shift starts with no `+`")),
                    false => error,
                }
            });
        }
        match word.split(',').collect::<Vec<_>>()[..] {
            [_, y] if y.len() == 3 && y.starts_with('0') => Err(Error::invalid(
                "this may be one number or two; advance with +N, or shift with X,Y",
            )),
            [x, y] => Ok(Self::Shift(parse_signed(x.trim())?, parse_signed(y.trim())?)),
            [_] if word.eq_ignore_ascii_case("home") => Ok(Self::Home),
            _ => word.parse().map(Self::Turn).map_err(|_| {
                Error::invalid(format!(
                    "there is no such move; they are +N to advance, X,Y to shift, home, {}",
                    Symmetry::ALL.map(|symmetry| symmetry.to_string()).join(", ")
                ))
            }),
        }
    }

    fn apply(&self, universe: &mut Universe, control: &mut Control) -> Result<()> {
        *universe = match self {
            Self::Advance(count) => return universe.advance_with(count.clone(), control),
            Self::Shift(x, y) => universe.shifted_with(x.clone(), y.clone(), control)?,
            Self::Turn(symmetry) => universe.transformed_with(*symmetry, control)?,
            Self::Home => match universe.bounding_box() {
                Some(bounds) => universe.shifted_with(-bounds.min_x(), -bounds.min_y(), control)?,
                None => return Ok(()),
            },
        };
        Ok(())
    }
}
