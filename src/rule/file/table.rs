//! Reads the lines of a `@TABLE`.

use super::neighbourhood::{Neighbourhood, Symmetry};
use crate::error::{Error, Result, quoted};
use crate::rule::builder::Budget;
use ahash::AHashMap;

pub(super) struct Table {
    pub states: usize,
    pub neighbourhood: &'static Neighbourhood,
    pub symmetry: Symmetry,
    /// Lists of states. First comes each state alone, and then the members of each variable.
    pub lists: Vec<Vec<u8>>,
    pub transitions: Vec<Transition>,
}

pub(super) struct Transition {
    pub line: u64,
    /// The list of the centre, of each neighbour and of the result.
    pub entries: Vec<usize>,
    /// The lists of the variables that are named more than once, in ASCII order of their names.
    pub bound: Vec<usize>,
}

#[derive(Default)]
struct Parser<'a> {
    states: Option<usize>,
    neighbourhood: Option<&'static Neighbourhood>,
    symmetry: Option<(u64, &'a str)>,
    variables: AHashMap<&'a str, usize>,
    lists: Vec<Vec<u8>>,
    transitions: Vec<Transition>,
}

/// `lines` are numbered, and have no comments.
pub(super) fn parse<'a>(
    lines: impl Iterator<Item = (u64, &'a str)>,
    budget: &mut Budget,
) -> Result<Table> {
    let mut parser = Parser::default();
    for (number, line) in lines {
        parser.line(number, line, budget).map_err(|error| error.at_line(number))?;
    }
    let (states, neighbourhood, (line, symmetry)) = parser.descriptors()?;
    let symmetry = neighbourhood.symmetry(symmetry).map_err(|error| error.at_line(line))?;
    let Parser { lists, transitions, .. } = parser;
    Ok(Table { states, neighbourhood, symmetry, lists, transitions })
}

/// The parts of a line between commas and blanks.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

impl<'a> Parser<'a> {
    fn line(&mut self, number: u64, line: &'a str, budget: &mut Budget) -> Result<()> {
        if let Some((key, value)) = line.split_once(':')
            && self.descriptor(number, key.trim_end(), value.trim_start())?
        {
            return Ok(());
        }
        let (states, neighbourhood, _) = self.descriptors()?;
        budget.memory(200)?;
        match line.split_once(char::is_whitespace) {
            Some((first, rest)) if first.eq_ignore_ascii_case("var") => self.variable(rest, budget),
            _ => self.transition(number, line, states, neighbourhood.cells.len() + 2),
        }
    }

    /// Returns whether `key` is that of a descriptor.
    fn descriptor(&mut self, number: u64, key: &str, value: &'a str) -> Result<bool> {
        let value = words(value).next().unwrap_or("");
        let is_changed = match key.to_ascii_lowercase().as_str() {
            "n_states" => {
                let states = value.parse().ok().filter(|states| (2..=256).contains(states));
                let states = states.ok_or_else(|| {
                    Error::invalid(format!("n_states is from 2 to 256, not {}", quoted(value)))
                })?;
                self.lists.extend((self.lists.len()..states).map(|state| vec![state as u8]));
                *self.states.get_or_insert(states) != states
            }
            "neighborhood" | "neighbourhood" => {
                let neighbourhood = Neighbourhood::named(value)?;
                *self.neighbourhood.get_or_insert(neighbourhood) != neighbourhood
            }
            "symmetries" => {
                self.neighbourhood.map(|known| known.symmetry(value)).transpose()?;
                self.symmetry = Some((number, value));
                false
            }
            _ => return Ok(false),
        };
        if is_changed {
            return Err(Error::invalid(format!("{key} is given twice, with different values")));
        }
        Ok(true)
    }

    fn descriptors(&self) -> Result<(usize, &'static Neighbourhood, (u64, &'a str))> {
        let missing = |example| {
            Error::invalid(format!("the table must start with a line such as `{example}`"))
        };
        Ok((
            self.states.ok_or_else(|| missing("n_states:3"))?,
            self.neighbourhood.ok_or_else(|| missing("neighborhood:Moore"))?,
            self.symmetry.ok_or_else(|| missing("symmetries:none"))?,
        ))
    }

    /// The list that a state or a variable stands for. A variable may hide a state.
    fn list(&self, word: &str) -> Result<usize> {
        let states = self.states.unwrap_or(0);
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(&list), _) => Ok(list),
            (_, Ok(state)) if state < states => Ok(state),
            (_, Ok(state)) => Err(Error::invalid(format!(
                "there is no state {state}: the table has states 0 to {}",
                states - 1
            ))),
            _ => Err(Error::invalid(format!(
                "{} is neither a state nor a variable defined above",
                quoted(word)
            ))),
        }
    }

    fn variable(&mut self, definition: &'a str, budget: &mut Budget) -> Result<()> {
        let mut words = definition.split(['=', '{', '}']).flat_map(words);
        let name = words.next().unwrap_or("");
        let (mut members, mut is_member) = (Vec::new(), [false; 256]);
        for word in words {
            let list = &self.lists[self.list(word)?];
            budget.work(list.len())?;
            let is_new =
                |&&state: &&u8| !std::mem::replace(&mut is_member[usize::from(state)], true);
            members.extend(list.iter().filter(is_new));
        }
        if members.is_empty() {
            return Err(Error::invalid("a variable needs a name and states, as in `var a={1,2}`"));
        }
        budget.memory(members.len())?;
        self.variables.insert(name, self.lists.len());
        self.lists.push(members);
        Ok(())
    }

    fn transition(&mut self, number: u64, line: &str, states: usize, count: usize) -> Result<()> {
        let names: Vec<&str> = if states <= 10 && self.variables.is_empty() && !line.contains(',') {
            line.matches(|c: char| !c.is_whitespace()).take(count).collect()
        } else {
            words(line).take(count).collect()
        };
        if names.len() < count {
            return Err(Error::invalid(format!(
                "a transition has {count} entries (the centre, each neighbour and the result), but {} has {}",
                quoted(line),
                names.len()
            )));
        }
        let entries = names.iter().map(|name| self.list(name)).collect::<Result<Vec<_>>>()?;
        let is_bound =
            |at: &usize| entries[*at] >= states && entries[..*at].contains(&entries[*at]);
        let mut bound: Vec<_> =
            (0..count).filter(is_bound).map(|at| (names[at], entries[at])).collect();
        bound.sort_unstable();
        bound.dedup();
        let bound: Vec<_> = bound.into_iter().map(|(_, list)| list).collect();
        let result = entries[count - 1];
        if self.lists[result].len() > 1 && !bound.contains(&result) {
            return Err(Error::invalid(format!(
                "the result {} has no one value, since no other entry of the line names it",
                quoted(names[count - 1])
            )));
        }
        self.transitions.push(Transition { line: number, entries, bound });
        Ok(())
    }
}
