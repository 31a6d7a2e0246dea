//! Random tables, compiled, against a plain interpreter.

use super::{Cells, MOORE, Random, embedded};
use crate::geometry::Cell;
use crate::rule::Orientation;
use std::collections::BTreeMap;

/// Each neighbourhood's name, its cells as places in `MOORE`, and its own symmetries.
const NEIGHBOURHOODS: [(&str, &[usize], &str); 4] = [
    ("vonNeumann", &[0, 2, 4, 6], "rotate4 rotate4reflect reflect_horizontal"),
    (
        "Moore",
        &[0, 1, 2, 3, 4, 5, 6, 7],
        "rotate4 rotate4reflect reflect_horizontal rotate8 rotate8reflect",
    ),
    ("hexagonal", &[0, 2, 3, 4, 6, 7], "rotate2 rotate3 rotate6 rotate6reflect"),
    ("oneDimensional", &[6, 2], "reflect"),
];

struct PlainTable {
    states: usize,
    neighbours: Vec<Cell>,
    symmetry: &'static str,
    variables: BTreeMap<String, Vec<u8>>,
    lines: Vec<Vec<String>>,
}

impl PlainTable {
    fn random(random: &mut Random, places: &[usize], symmetry: &'static str) -> Self {
        let states = 2 + random.below(4);
        let mut members = || (0..1 + random.below(6)).map(|_| random.below(states) as u8).collect();
        let mut variables: BTreeMap<_, _> =
            ["a", "B", "c", "D"].map(|name| (name.to_owned(), members())).into();
        let names: Vec<_> = variables.keys().cloned().collect();
        let free: Vec<Vec<u8>> = (0..9).map(|_| members()).collect();
        for (place, members) in free.into_iter().enumerate() {
            variables.insert(format!("free{place}"), members);
            variables.insert(format!("any{place}"), (0..states as u8).collect());
        }
        let mut lines = Vec::new();
        for _ in 0..1 + random.below(10) {
            let entry = |place| match random.below(8) {
                0 => random.below(states).to_string(),
                1 | 2 => names[random.below(4)].clone(),
                3 | 4 => format!("free{place}"),
                _ => format!("any{place}"),
            };
            let mut line: Vec<_> = (0..=places.len()).map(entry).collect();
            let result = line[random.below(line.len())].clone();
            line.push(if random.below(2) == 0 { result } else { random.below(states).to_string() });
            lines.push(line);
        }
        let neighbours = places.iter().map(|&place| MOORE[place]).collect();
        Self { states, neighbours, symmetry, variables, lines }
    }

    fn text(&self, neighbourhood: &str) -> String {
        let Self { states, symmetry, .. } = self;
        let mut text = format!(
            "@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n"
        );
        for (name, members) in &self.variables {
            let members: Vec<_> = members.iter().map(u8::to_string).collect();
            text += &format!("var {name}={{{}}}\n", members.join(","));
        }
        text + &self.lines.iter().map(|line| line.join(",") + "\n").collect::<String>()
    }

    /// The neighbours' states in each order that a symmetry other than `permute` allows.
    fn forms(&self, cells: &Cells) -> Vec<Vec<u8>> {
        let turns =
            self.symmetry.chars().find_map(|digit| digit.to_digit(10)).unwrap_or(1) as usize;
        let read =
            |sign: i64| self.neighbours.iter().map(|&(x, y)| cells.at((sign * x, y))).collect();
        let mut starts: Vec<Vec<u8>> = vec![read(1)];
        match self.symmetry {
            "rotate6reflect" => starts.push(starts[0].iter().rev().copied().collect()),
            name if name.contains("reflect") => starts.push(read(-1)),
            _ => {}
        }
        let turned = |start: &Vec<u8>, turn| {
            let (first, second) = start.split_at(turn * start.len() / turns);
            [second, first].concat()
        };
        starts.iter().flat_map(|start| (0..turns).map(move |turn| turned(start, turn))).collect()
    }

    fn next_state(&self, cells: &Cells) -> u8 {
        let (centre, forms) = (cells.at((0, 0)), self.forms(cells));
        for line in &self.lines {
            // Later names go in the outer loop.
            let mut bindings = vec![BTreeMap::new()];
            for (name, members) in &self.variables {
                if line.iter().filter(|entry| *entry == name).count() > 1 {
                    let bind = |&value| {
                        bindings.clone().into_iter().map(move |mut binding| {
                            binding.insert(name, value);
                            binding
                        })
                    };
                    bindings = members.iter().flat_map(bind).collect();
                }
            }
            for binding in bindings {
                let allowed = |entry: &String| match (binding.get(entry), self.variables.get(entry))
                {
                    (Some(&value), _) => vec![value],
                    (_, Some(members)) => members.clone(),
                    _ => vec![entry.parse().unwrap()],
                };
                let sets: Vec<_> = line.iter().map(allowed).collect();
                let around = &sets[1..sets.len() - 1];
                let fits = |form: &Vec<u8>| match self.symmetry {
                    "permute" => fits_in_some_order(form, around, self.states),
                    _ => form.iter().zip(around).all(|(state, set)| set.contains(state)),
                };
                if sets[0].contains(&centre) && forms.iter().any(fits) {
                    return sets[sets.len() - 1][0];
                }
            }
        }
        centre
    }
}

/// Hall's marriage theorem: the cells in any group of states must have as many sets to go to.
fn fits_in_some_order(cells: &[u8], sets: &[Vec<u8>], states: usize) -> bool {
    (0..1u32 << states).all(|group| {
        let is_in = |state: &u8| group >> state & 1 != 0;
        let places = sets.iter().filter(|set| set.iter().any(is_in)).count();
        cells.iter().filter(|state| is_in(state)).count() <= places
    })
}

#[test]
fn a_compiled_table_does_what_its_lines_say() {
    let (mut random, mut changes) = (Random::new(1), 0);
    for (name, places, symmetries) in NEIGHBOURHOODS {
        for symmetry in symmetries.split(' ').chain(["none", "permute"]).flat_map(|name| [name; 6])
        {
            let table = PlainTable::random(&mut random, places, symmetry);
            let text = table.text(name);
            let rule = embedded(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
            let orientations = rule.symmetries();
            if name == "Moore" && ["permute", "rotate4reflect"].contains(&symmetry) {
                assert_eq!(orientations, Vec::from_iter(Orientation::all()), "{text}");
            }
            for _ in 0..100 {
                let cells = random.cells(table.states);
                let next = cells.next(&rule);
                assert_eq!(next, table.next_state(&cells), "{cells:?}\n{text}");
                changes += usize::from(next != cells.at((0, 0)));
                for turn in &orientations {
                    let turned = rule.family().next_state(false, |at| cells.at(turn.apply(at)));
                    assert_eq!(turned, next, "{turn:?}\n{text}");
                }
            }
        }
    }
    assert!(changes > 2000, "only {changes} cells changed");
}
