//! Reads MCell.

use crate::error::{Error, Result, quoted};
use crate::format::numbers::{flat_number, moved, with_digit};
use crate::format::reader::Reader;
use crate::format::source::Source;
use crate::format::text::{
    is_blank_or_fence, split_while, split_word, trim, trim_start, without_closing_tag,
};
use crate::geometry::Rect;
use crate::rule::{Grid, Topology};
use crate::tree::Tree;

/// The table by which MCell itself runs LifeHistory. A longer one numbers its states otherwise.
const LIFE_HISTORY: &[u8] = b"1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

#[derive(Default)]
struct Board {
    at: (u64, u64),
    size: Option<(i64, i64)>,
    wraps: bool,
    /// A family whose `#RULE` is not in a notation that we read.
    foreign_game: Option<String>,
    has_longer_history: bool,
    has_cells: bool,
    has_higher_states: bool,
}

impl Board {
    fn keyword(&mut self, keyword: &[u8], value: &[u8], reader: &mut Reader) -> Result<()> {
        match keyword {
            b"#L" => self.cells(value, reader)?,
            b"#D" => reader.notes.labelled_line(value),
            b"#GAME" => {
                let is_known = matches!(split_word(value).0, b"Life" | b"Generations" | b"Larger");
                self.foreign_game = (!is_known).then(|| quoted(value))
            }
            b"#RULE" if matches!(value.strip_prefix(LIFE_HISTORY), Some([] | [b',', ..])) => {
                self.has_longer_history = value != LIFE_HISTORY;
                // The rest of the table may follow on further lines.
                self.foreign_game.get_or_insert_default();
                reader.set_rule(b"LifeHistory")?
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

    /// Takes what the lines so far say of the rule and the board.
    fn end_heading(&self, reader: &mut Reader) -> Result<()> {
        if let Some(game) = self.foreign_game.as_ref().filter(|_| reader.lacks_rule()) {
            return Err(Error::unsupported(format!(
                "the MCell family {game} is not supported; name a rule that does the same, in a `#GOLLY` line or with `--rule`"
            )));
        }
        if let Some((width, height)) = self.size {
            let topology = if self.wraps { Topology::TORUS } else { Topology::Plane };
            reader.rules.board = Grid::new(topology, width, height)?;
            reader.board_size = self.size;
            reader.frame = Rect::new(-(width / 2), -(height / 2), width, height);
        }
        reader.look_up_rule()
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
                    let state = match state {
                        3 | 5 if self.has_longer_history => 8 - state,
                        8 if self.has_longer_history => 4,
                        _ => state,
                    };
                    self.has_higher_states |= state > 1;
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

pub(in crate::format) fn read(source: &mut Source, reader: &mut Reader) -> Result<Tree> {
    let (mut board, mut is_rule_late) = (Board::default(), false);
    reader.rules.awaits_board = true;
    while let Some((number, whole)) = source.next_line()? {
        let line = trim(without_closing_tag(whole));
        if reader.meets_second_pattern(number, line) {
            break;
        }
        let (keyword, value) = split_word(line);
        if keyword == b"#L" && !std::mem::replace(&mut board.has_cells, true) {
            is_rule_late = reader.lacks_rule();
            if !is_rule_late {
                board.end_heading(reader)?;
            }
            reader.expect_states(true)?;
        }
        reader.line = number;
        if let Some(text) = whole.strip_prefix(b"#@").filter(|_| reader.rules.may_be_embedded()) {
            reader.embedded.add_hash_line(number, text)?;
        } else if !is_blank_or_fence(line) {
            board.keyword(keyword, value, reader).map_err(|error| error.at_line(number))?;
        }
    }
    board.end_heading(reader)?;
    let has_states = reader.rules.named().is_some_and(|rule| rule.states() > 2);
    if is_rule_late && has_states && board.has_higher_states {
        return Err(Error::invalid(
            "the rule stands below the cells whose states it gives a meaning; move it above them",
        ));
    }
    reader.cells.finish_runs()
}
