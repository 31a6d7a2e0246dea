//! Reads the lines of a `@TREE`.

use crate::error::{Error, Result, quoted};
use crate::geometry::Cell;
use crate::rule::builder::{Budget, Builder};
use crate::rule::decision::DecisionTree;

/// A tree of four neighbours asks for the last five.
const ORDER: [Cell; 9] =
    [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

const KEYS: [&str; 3] = ["num_states", "num_neighbors", "num_nodes"];

/// `lines` are numbered, and have no comments.
pub(super) fn parse<'a>(
    lines: impl Iterator<Item = (u64, &'a str)>,
    budget: &mut Budget,
) -> Result<DecisionTree> {
    let mut lines = lines.peekable();
    let mut values = [None; 3];
    while let Some((number, line)) = lines.next_if(|(_, line)| line.contains('=')) {
        let (key, value) = setting(line).map_err(|error| error.at_line(number))?;
        values[key] = Some(value);
    }
    let [Some(states), Some(neighbours), Some(count)] = values else {
        return Err(Error::invalid(
            "a tree must start with num_states=, num_neighbors= and num_nodes=",
        ));
    };
    let mut nodes = Nodes { states, levels: Vec::new(), children: Vec::new() };
    for (number, line) in lines {
        budget.memory(2 * size_of::<u32>() * (states + 1))?;
        nodes.add(line, neighbours + 1).map_err(|error| error.at_line(number))?;
    }
    if nodes.levels.len() != count {
        let found = nodes.levels.len();
        return Err(Error::invalid(format!(
            "num_nodes is {count}, but the tree has {found} nodes"
        )));
    }
    if nodes.levels.last() != Some(&(neighbours + 1)) {
        let root = neighbours + 1;
        return Err(Error::invalid(format!(
            "the last node is the root, and must be at level {root}"
        )));
    }
    Builder { states, order: ORDER[8 - neighbours..].to_vec(), budget }.fold(
        count as u32 - 1,
        |&node, _, state| nodes.children[node as usize * states + usize::from(state)],
        |&state| state as u8,
    )
}

/// The place of the line's key in `KEYS`, and its value.
fn setting(line: &str) -> Result<(usize, usize)> {
    let (key, value) = line.split_once('=').unwrap_or_default();
    let key = KEYS.iter().position(|known| known.eq_ignore_ascii_case(key.trim_end()));
    let expected = match (key, value.trim_start().parse()) {
        (Some(key @ 0), Ok(value @ 2..=256))
        | (Some(key @ 1), Ok(value @ (4 | 8)))
        | (Some(key @ 2), Ok(value)) => return Ok((key, value)),
        (Some(0), _) => "num_states is from 2 to 256",
        (Some(1), _) => "num_neighbors is 4 or 8",
        (Some(_), _) => "num_nodes is a whole number",
        (None, _) => "a tree sets only num_states, num_neighbors and num_nodes",
    };
    Err(Error::invalid(format!("cannot read {}: {expected}", quoted(line))))
}

struct Nodes {
    states: usize,
    levels: Vec<usize>,
    /// Of each node in turn, the earlier node or the result for each state.
    children: Vec<u32>,
}

impl Nodes {
    fn add(&mut self, line: &str, root_level: usize) -> Result<()> {
        let states = self.states;
        let number = |word: &str| {
            word.parse().map_err(|_| Error::invalid(format!("{} is not a number", quoted(word))))
        };
        let numbers = line.split_whitespace().take(states + 2).map(number);
        let numbers = numbers.collect::<Result<Vec<usize>>>()?;
        if numbers.len() != states + 1 {
            return Err(Error::invalid(format!(
                "a node is its level and one number for each of the {states} states"
            )));
        }
        let level = numbers[0];
        if !(1..=root_level).contains(&level) {
            return Err(Error::invalid(format!("a level is from 1 to {root_level}, not {level}")));
        }
        for &child in &numbers[1..] {
            if level == 1 && child >= states {
                return Err(Error::invalid(format!(
                    "there is no state {child}: the tree has states 0 to {}",
                    states - 1
                )));
            }
            if level > 1 && self.levels.get(child) != Some(&(level - 1)) {
                return Err(Error::invalid(format!(
                    "{child} is not an earlier node of level {}",
                    level - 1
                )));
            }
            self.children.push(child as u32);
        }
        self.levels.push(level);
        Ok(())
    }
}
