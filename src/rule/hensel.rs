//! Birth and survival lists, with Alan Hensel's letters for arrangements of neighbours.

use super::table::{Orientation, cell::*};

/// One arrangement for each letter of the counts 1 to 4; 5 to 7 are the complements of 3 to 1.
#[rustfmt::skip]
const ARRANGEMENTS: [&[(char, usize)]; 5] = [
    &[],
    &[('c', NW), ('e', N)],
    &[('a', NW | N), ('c', NW | NE), ('e', N | W), ('i', W | E), ('k', NW | E), ('n', NE | SW)],
    &[
        ('a', NW | N | W), ('c', NW | NE | SW), ('e', N | W | E), ('i', NW | N | NE),
        ('j', N | NE | W), ('k', N | E | SW), ('n', NW | NE | W), ('q', N | NE | SW),
        ('r', NW | W | E), ('y', NW | E | SW),
    ],
    &[
        ('a', NW | N | NE | W), ('c', NW | NE | SW | SE), ('e', N | W | E | S),
        ('i', NW | NE | W | E), ('j', N | W | E | SW), ('k', NW | N | E | SW),
        ('n', NW | N | NE | SW), ('q', N | NE | E | SW), ('r', NW | N | W | E),
        ('t', NW | W | E | SW), ('w', N | NE | W | SW), ('y', NW | NE | E | SW),
        ('z', NE | W | E | SW),
    ],
];

fn arrangements(count: usize) -> &'static [(char, usize)] {
    ARRANGEMENTS[count.min(8 - count)]
}

/// Bit i stands for the count's ith letter. The counts 0 and 8 have one nameless arrangement.
fn every_letter(count: usize) -> u16 {
    (1 << arrangements(count).len().max(1)) - 1
}

/// For each count of neighbours, the arrangements that make a live cell.
#[derive(Default)]
pub(super) struct List([u16; 9]);

impl List {
    /// Reads a lower-case list such as `2-a34q`; the error is the cause.
    pub fn parse(text: &str, neighbours: usize) -> Result<Self, String> {
        let most = neighbours.count_ones();
        let mut list = Self::default();
        let mut is_listed = [false; 9];
        let mut symbols = text.chars().peekable();
        while let Some(symbol) = symbols.next() {
            let count = symbol.to_digit(10).ok_or("it is not a known name or notation")?;
            if count > most {
                return Err(format!("a cell has {most} neighbours, not {count}"));
            }
            let count = count as usize;
            let negated = symbols.next_if_eq(&'-').is_some();
            let mut letters = 0;
            while let Some(letter) = symbols.next_if(char::is_ascii_alphabetic) {
                if neighbours != MOORE {
                    return Err("letters need the neighbourhood of eight cells".into());
                }
                let position = arrangements(count).iter().position(|&(name, _)| name == letter);
                letters |= 1 << position.ok_or(format!("{count} has no arrangement `{letter}`"))?;
            }
            if negated && letters == 0 {
                return Err(format!("letters must follow `{count}-`"));
            }
            // As in Golly, a count's first part may stand for all of it; later ones only add or remove.
            if !std::mem::replace(&mut is_listed[count], true) && (negated || letters == 0) {
                list.0[count] = every_letter(count);
            }
            if negated { list.0[count] &= !letters } else { list.0[count] |= letters }
        }
        Ok(list)
    }

    /// The list of the arrangements that pass `test`, which must treat their orientations alike.
    pub fn of(test: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|count| {
            let flip = if count > 4 { MOORE } else { 0 };
            let holds = |letter: usize| {
                test(arrangements(count).get(letter).map_or(0, |&(_, cells)| cells) ^ flip)
            };
            let letters = 0..every_letter(count).count_ones() as usize;
            letters.map(|letter| u16::from(holds(letter)) << letter).sum()
        }))
    }

    /// Whether the list holds this arrangement of live neighbours.
    pub fn holds(&self, live: usize) -> bool {
        let count = live.count_ones() as usize;
        let letters = self.0[count];
        if letters == 0 || letters == every_letter(count) {
            return letters != 0;
        }
        let live = if count > 4 { live ^ MOORE } else { live };
        Orientation::all().map(|orientation| orientation.neighbourhood(live)).any(|turned| {
            arrangements(count)
                .iter()
                .enumerate()
                .any(|(i, &(_, cells))| cells == turned && letters >> i & 1 != 0)
        })
    }

    /// Counts ascending, each with the shorter of its two spellings.
    pub fn canonical(&self) -> String {
        let mut name = String::new();
        for (count, &letters) in self.0.iter().enumerate().filter(|&(_, &letters)| letters != 0) {
            let spell = |wanted: u16| -> String {
                let chosen = arrangements(count)
                    .iter()
                    .enumerate()
                    .filter(|(i, _)| letters >> i & 1 == wanted);
                chosen.map(|(_, &(letter, _))| letter).collect()
            };
            let (kept, left_out) = (spell(1), spell(0));
            name += &match left_out.len() {
                0 => count.to_string(),
                fewer if fewer + 1 < kept.len() => format!("{count}-{left_out}"),
                _ => format!("{count}{kept}"),
            };
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_arrangement_has_exactly_one_letter() {
        for live in (1..MOORE).filter(|live| live & CENTRE == 0) {
            let count = live.count_ones() as usize;
            let holders = arrangements(count).iter().filter(|(letter, _)| {
                List::parse(&format!("{count}{letter}"), MOORE).unwrap().holds(live)
            });
            assert_eq!(holders.count(), 1, "{live:09b}");
        }
    }
}
