//! The questions that some keys ask.

use crate::cli::failure::{Failure, Outcome};
use farlife::{BigInt, parse_signed};

pub enum Question {
    Generation,
    /// It holds the present centre, of which the status may show only the first digits.
    Centre((BigInt, BigInt)),
    Zoom,
    File,
    Replace(String),
}

pub struct Prompt {
    pub question: Question,
    pub answer: String,
}

impl Prompt {
    pub fn text(&self) -> String {
        let question = match &self.question {
            Question::Generation => "go to generation: ",
            Question::Centre((x, y)) => &format!("from {x},{y} go to x,y: "),
            Question::Zoom => "cells a dot: 2^",
            Question::File => "save as (.rle, .mc, .cells, .lif): ",
            Question::Replace(file) => &format!("{file} exists; replace it? (y/n) "),
        };
        format!("{question}{}_", self.answer)
    }
}

/// `10,-5`, `10 -5` or `(1,000, -2^40)`.
pub fn parse_cell(text: &str) -> Outcome<(BigInt, BigInt)> {
    // The axes of a picture have true minus signs.
    let text = text.trim_start_matches('(').trim_end_matches(')').replace('−', "-");
    let words = text.split_whitespace().map(|word| word.trim_matches(','));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let parts = if words.len() == 2 { words } else { text.split(',').map(str::trim).collect() };
    match parts[..] {
        [x, y] => Ok((parse_signed(x)?, parse_signed(y)?)),
        _ => Err(Failure::new("a cell is two numbers, like 100,-20 or 2.5e99,2.5e99")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_read_as_people_type_it() {
        for text in ["1000,-8", "1000 -8", "(1,000, −8)", "1e3 , -2^3", "999 + 1,-8", "1000 ,-8"]
        {
            assert_eq!(parse_cell(text).ok(), Some((1000.into(), (-8).into())), "{text}");
        }
        for text in ["7", "1,2,3", "1 2 3", "1,", "x,y", "1.5,2", "1e1001,0"] {
            assert!(parse_cell(text).is_err(), "{text}");
        }
    }
}
