//! Mirek Wójtowicz's MCell format.

use super::reader::{Reader, flat_number, moved, with_digit};
use super::sniff::is_fence;
use super::source::{Source, decode, trim};
use crate::error::{Error, Result, quoted};
use crate::geometry::{Point, Rect};
use crate::rule::{Grid, States};
use crate::tree::{RowBuilder, Tree};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

struct Board {
    builder: RowBuilder,
    at: (u64, u64),
    size: Option<(i64, i64)>,
    wraps: bool,
    /// The first of `#RULE` and `#GOLLY` wins.
    has_rule: bool,
    /// A family whose `#RULE` is not in survival/birth notation.
    foreign_game: Option<String>,
}

impl Board {
    fn keyword(&mut self, keyword: &[u8], value: &[u8], reader: &mut Reader) -> Result<()> {
        match keyword {
            b"#L" => self.cells(value, reader)?,
            b"#D" => reader.notes.labelled_line(value),
            b"#GAME" => {
                self.foreign_game =
                    (!matches!(value, b"Life" | b"Generations")).then(|| quoted(value))
            }
            b"#RULE" if self.foreign_game.is_some() => {}
            b"#RULE" | b"#GOLLY" if !std::mem::replace(&mut self.has_rule, true) => {
                reader.set_rule(value)?
            }
            b"#WRAP" => self.wraps = value != b"0",
            b"#BOARD" => {
                let malformed = || {
                    Error::invalid(format!(
                        "expected a board size such as 60x40, not {}",
                        quoted(value)
                    ))
                };
                let text = decode(value);
                let (width, height) = text.split_once('x').ok_or_else(malformed)?;
                self.size = Some((
                    flat_number(width.trim().as_bytes())?,
                    flat_number(height.trim().as_bytes())?,
                ));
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
                    // In MCell the higher states of a two-state rule are the ages of live cells.
                    if if reader.states == States::Two {
                        state > 0
                    } else {
                        reader.is_live(state)?
                    } {
                        reader.build(|store| self.builder.run(store, x, y, len))?;
                    }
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

pub(super) fn read(source: &mut Source, reader: &mut Reader) -> Result<Tree> {
    let builder = RowBuilder::new(&Point::default());
    let mut board = Board {
        builder,
        at: (0, 0),
        size: None,
        wraps: false,
        has_rule: false,
        foreign_game: None,
    };
    while let Some((number, line)) = source.next_line()? {
        let line = trim(line);
        if reader.meets_second_pattern(number, line) {
            break;
        }
        if !line.is_empty() && !is_fence(line) {
            let (keyword, value) =
                line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
            board.keyword(keyword, trim(value), reader).map_err(|error| error.at_line(number))?;
        }
    }
    if let Some(game) = board.foreign_game.filter(|_| !board.has_rule && !reader.rule_is_replaced) {
        return Err(Error::unsupported(format!(
            "the MCell family {game} is not supported; only two-state Life-like rules are"
        )));
    }
    let tree = reader.build(|store| board.builder.finish(store))?;
    let Some((width, height)) = board.size else { return Ok(tree) };
    let grid = Grid::parse(&format!("{}{width},{height}", if board.wraps { 'T' } else { 'P' }))?;
    reader.rule = reader.rule.clone().on_grid(grid);
    reader.frame = Rect::new(-(width / 2), -(height / 2), width, height);
    let Some(live) = tree.bounding_box(reader.store) else { return Ok(tree) };
    let centring =
        |side: i64, used: BigUint| (side + 1 - BigInt::from(used)).div_floor(&2.into()) - side / 2;
    reader.build(|store| {
        tree.shifted(
            store,
            &Point { x: centring(width, live.width()), y: centring(height, live.height()) },
        )
    })
}
