//! `analyze` against a classifier that shares no code with it and looks at every generation.

use crate::support::*;
use farlife::{Control, Kind};

/// A multiple of the period of everything that small soups commonly leave.
const CYCLE: usize = 60;

/// How long the parts must be seen to keep apart.
const QUIET: usize = 8 * CYCLE;

fn step(cells: &[Cell]) -> Vec<Cell> {
    let mut votes: Vec<Cell> = (0..9)
        .flat_map(|n| cells.iter().map(move |&(x, y)| (x + n % 3 - 1, y + n / 3 - 1)))
        .collect();
    votes.sort();
    let lives = |same: &&[Cell]| {
        same.len() == 3 || same.len() == 4 && cells.binary_search(&same[0]).is_ok()
    };
    votes.chunk_by(|a, b| a == b).filter(lives).map(|same| same[0]).collect()
}

/// One cycle of a group of cells run alone, and how far it moves in that time.
struct Part(Vec<Vec<Cell>>, Cell);

fn parts(cells: &[Cell]) -> Option<Vec<Part>> {
    let (mut left, mut parts) = (cells.to_vec(), Vec::new());
    while let Some(seed) = left.pop() {
        let (mut group, mut at) = (vec![seed], 0);
        while let Some(&(x, y)) = group.get(at) {
            group.extend(
                left.extract_if(.., |other| (other.0 - x).abs().max((other.1 - y).abs()) <= 6),
            );
            at += 1;
        }
        group.sort();
        let mut phases: Vec<_> =
            std::iter::successors(Some(group), |cells| Some(step(cells))).take(CYCLE + 1).collect();
        let last = phases.pop()?;
        let shift = (last.first()?.0 - phases[0][0].0, last[0].1 - phases[0][0].1);
        phases[0]
            .iter()
            .map(|&(x, y)| (x + shift.0, y + shift.1))
            .eq(last)
            .then(|| parts.push(Part(phases, shift)))?;
    }
    Some(parts)
}

fn predicted(parts: &[Part], time: i64) -> Vec<Cell> {
    let (laps, phase) = (time.div_euclid(CYCLE as i64), time.rem_euclid(CYCLE as i64) as usize);
    let mut cells: Vec<Cell> = parts
        .iter()
        .flat_map(|Part(phases, (dx, dy))| {
            phases[phase].iter().map(move |(x, y)| (x + laps * dx, y + laps * dy))
        })
        .collect();
    cells.sort();
    cells
}

/// The lifespan, and the parts that are left.
fn classify(start: Vec<Cell>) -> (usize, Vec<Part>) {
    let mut history = vec![start];
    for now in (0..).step_by(2 * CYCLE) {
        while history.len() <= now + QUIET {
            history.push(step(&history[history.len() - 1]));
        }
        let Some(parts) = parts(&history[now]) else { continue };
        let last_upset = (0..history.len())
            .rev()
            .find(|&at| history[at] != predicted(&parts, at as i64 - now as i64));
        if last_upset.is_none_or(|at| at < now) {
            return (last_upset.map_or(0, |at| at + 1), parts);
        }
    }
    unreachable!()
}

#[test]
fn lifespans_and_censuses_of_seeded_soups() {
    for seed in 0..300 {
        let cells = soup(seed, (-3, -3), (5 + seed as i64 % 6, 7));
        let (lifespan, parts) = classify(cells.iter().copied().collect());
        let analysis = life(&cells).analyze(&mut Control::new()).unwrap();
        let kind = if parts.is_empty() { Kind::Dies } else { Kind::Settles };
        assert_eq!(
            (analysis.kind, analysis.lifespan),
            (kind, Some(lifespan.into())),
            "seed {seed}"
        );

        // Over a whole cycle, the objects of the census must have just the cells of the parts.
        let cells_in_cycle = |parts: &[Part], moving: bool| -> usize {
            parts
                .iter()
                .filter(|part| (part.1 != (0, 0)) == moving)
                .flat_map(|part| &part.0)
                .map(Vec::len)
                .sum()
        };
        for moving in [false, true] {
            let counted = analysis.census.iter().map(|tally| {
                let object: Vec<Cell> =
                    cells_of(&farlife::Universe::parse(&tally.apgcode).unwrap())
                        .into_iter()
                        .collect();
                &tally.count * cells_in_cycle(&self::parts(&object).unwrap(), moving)
            });
            assert_eq!(
                counted.sum::<farlife::BigUint>(),
                cells_in_cycle(&parts, moving).into(),
                "seed {seed}"
            );
        }
    }
}
