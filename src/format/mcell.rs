//! Mirek Wójtowicz's MCell format.

use super::numbers::{flat_number, moved, with_digit};
use super::reader::Reader;
use super::source::Source;
use super::text::{
    is_blank_or_fence, split_while, split_word, trim, trim_start, without_closing_tag,
};
use crate::error::{Error, Result, quoted};
use crate::geometry::{Point, Rect};
use crate::rule::{Grid, Topology};
use crate::tree::Tree;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

#[derive(Default)]
struct Board {
    at: (u64, u64),
    size: Option<(i64, i64)>,
    wraps: bool,
    /// A family whose `#RULE` is not in survival/birth notation.
    foreign_game: Option<String>,
}

impl Board {
    fn keyword(&mut self, keyword: &[u8], value: &[u8], reader: &mut Reader) -> Result<()> {
        match keyword {
            b"#L" => self.cells(value, reader)?,
            b"#D" => reader.notes.labelled_line(value),
            b"#GAME" => {
                self.foreign_game = (!matches!(split_word(value).0, b"Life" | b"Generations"))
                    .then(|| quoted(value))
            }
            b"#RULE" if self.foreign_game.is_some() => {}
            b"#RULE" | b"#GOLLY" => reader.rule_line(value)?,
            b"#WRAP" => self.wraps = split_word(value).0 != b"0",
            b"#BOARD" => {
                let (size, rest) = split_size(value)?;
                self.size = Some(size);
                reader.pass_over(rest);
            }
            [b'#', ..] => {}
            _ => {
                return Err(Error::invalid(format!(
                    "{} is not an MCell line, which starts with `#`",
                    quoted(keyword)
                )));
            }
        }
        Ok(())
    }

    fn cells(&mut self, text: &[u8], reader: &mut Reader) -> Result<()> {
        let (mut count, mut prefix) = (0, 0);
        for (at, &symbol) in text.iter().enumerate() {
            match symbol {
                b'0'..=b'9' => count = with_digit(count, symbol)?,
                b'a'..=b'j' => prefix = 24 * u64::from(symbol - b'a' + 1),
                b' ' => {}
                b'$' => self.at = (0, moved(self.at.1, std::mem::take(&mut count).max(1))?),
                b'.' | b'A'..=b'X' => {
                    let ((x, y), len) = (self.at, std::mem::take(&mut count).max(1));
                    self.at.0 = moved(x, len)?;
                    let state =
                        std::mem::take(&mut prefix) + u64::from(symbol.saturating_sub(b'A' - 1));
                    reader.cells.run(x, y, len, state)?;
                }
                _ => {
                    return Err(Error::invalid(format!(
                        "{} is not a run of MCell cells",
                        quoted(&text[at..])
                    )));
                }
            }
        }
        Ok(())
    }
}

/// The size that `text` starts with, such as `60x40`, and what follows it.
fn split_size(text: &[u8]) -> Result<((i64, i64), &[u8])> {
    let (width, rest) = split_while(text, u8::is_ascii_digit);
    if let [b'x' | b'X', rest @ ..] = trim_start(rest)
        && let (height @ [_, ..], rest) = split_while(trim_start(rest), u8::is_ascii_digit)
        && !width.is_empty()
    {
        return Ok(((flat_number(width)?, flat_number(height)?), rest));
    }
    Err(Error::invalid(format!("expected a board size such as 60x40, not {}", quoted(text))))
}

pub(super) fn read(source: &mut Source, reader: &mut Reader) -> Result<Tree> {
    let mut board = Board::default();
    reader.cells.take_higher_states_as_ages();
    while let Some((number, line)) = source.next_line()? {
        let line = trim(without_closing_tag(line));
        if reader.meets_second_pattern(number, line) {
            break;
        }
        if !is_blank_or_fence(line) {
            let (keyword, value) = split_word(line);
            board.keyword(keyword, value, reader).map_err(|error| error.at_line(number))?;
        }
    }
    if let Some(game) = board.foreign_game.filter(|_| reader.lacks_rule()) {
        return Err(Error::unsupported(format!(
            "the MCell family {game} is not supported; only two-state Life-like rules are"
        )));
    }
    let tree = reader.cells.finish_runs()?;
    let Some((width, height)) = board.size else { return Ok(tree) };
    let topology = if board.wraps { Topology::TORUS } else { Topology::Plane };
    let grid = Grid::new(topology, width, height)?;
    reader.rule = reader.rule.clone().on_grid(grid);
    reader.frame = Rect::new(-(width / 2), -(height / 2), width, height);
    let Some(live) = reader.cells.bounding_box(tree) else { return Ok(tree) };
    let centring =
        |side: i64, used: BigUint| (side + 1 - BigInt::from(used)).div_floor(&2.into()) - side / 2;
    let shift = Point { x: centring(width, live.width()), y: centring(height, live.height()) };
    reader.cells.shifted(tree, &shift)
}
