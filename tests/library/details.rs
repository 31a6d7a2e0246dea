//! Details against published figures, and against brute force that shares no code with them.

use crate::support::*;
use farlife::{Analysis, BigUint, Cancel, Control, Details, Engine, ErrorKind, Kind, Universe};
use std::time::Duration;

fn describe(universe: &mut Universe) -> (Analysis, Details) {
    let analysis = universe.analyze(&mut Control::new()).unwrap();
    let details = universe.details(&analysis, &mut Control::new()).unwrap();
    (analysis, details)
}

fn builtin(name: &str) -> Details {
    describe(&mut Universe::builtin(name).unwrap()).1
}

fn rle(rule: &str, body: &str) -> Details {
    describe(&mut Universe::parse(&format!("x = 0, y = 0, rule = {rule}\n{body}")).unwrap()).1
}

fn small(number: &Option<BigUint>) -> Option<usize> {
    number.as_ref().map(|number| number.try_into().unwrap())
}

fn ranges(details: &Details) -> [String; 2] {
    [&details.rule_range, &details.isotropic_rule_range]
        .map(|range| range.as_ref().map_or("none".into(), |r| format!("{} {}", r.min, r.max)))
}

/// The first `count` generations, by the naive engine.
fn history(rule: &str, cells: &Cells, count: usize) -> Vec<Cells> {
    let mut universe = universe(rule, cells, Engine::Naive);
    let next = |_| {
        let cells = cells_of(&universe);
        universe.advance(1).unwrap();
        cells
    };
    (0..count).map(next).collect()
}

#[test]
fn oscillators_and_ships_have_their_published_figures() {
    for (name, modulus, heat, volatility, least, most) in [
        ("block", 1, 0.0, Some(0.0), 4, 4),
        ("blinker", 1, 4.0, Some(0.8), 3, 3),
        ("beacon", 2, 2.0, Some(0.25), 6, 8),
        ("pulsar", 3, 42.67, Some(0.73), 48, 72),
        ("figure-eight", 8, 16.5, Some(1.0), 12, 26),
        ("pentadecathlon", 15, 22.4, Some(1.0), 12, 40),
        ("glider", 2, 4.0, None, 5, 5),
        ("lwss", 2, 11.0, None, 9, 12),
    ] {
        let (details, round) = (builtin(name), |value: f64| (value * 100.0).round() / 100.0);
        assert_eq!(
            (small(&details.modulus), details.heat.map(round), details.volatility.map(round)),
            (Some(modulus), Some(heat), volatility),
            "{name}"
        );
        let populations = [&details.min_population, &details.max_population].map(small);
        assert_eq!((populations, details.notes.len()), ([Some(least), Some(most)], 0), "{name}");
    }
    assert_eq!(
        ranges(&builtin("glider")),
        ["B3/S23 B3678/S0235678", "B3aijn/S2ae3jnr B2ikn34-r5-n678/S0234-k5678"]
    );
}

#[test]
fn methuselahs_have_their_published_peaks() {
    for (name, figures) in [("r-pentomino", [116, 319, 821]), ("acorn", [633, 1057, 4408])] {
        let Details { final_population, max_population, max_population_at, .. } = builtin(name);
        assert_eq!(
            [&final_population, &max_population, &max_population_at].map(small),
            figures.map(Some)
        );
    }
    let mut late = Universe::builtin("r-pentomino").unwrap();
    late.advance(800).unwrap();
    assert_eq!(small(&describe(&mut late).1.max_population_at), Some(821));
}

#[test]
fn peaks_are_those_of_every_generation() {
    for seed in 0..30 {
        let cells = soup(seed, (0, 0), (5, 5));
        let (analysis, details) = describe(&mut life(&cells));
        let Some(lifespan) = small(&analysis.lifespan).filter(|&span| span < 400) else { continue };
        let counts: Vec<_> =
            history("B3/S23", &cells, lifespan + 1).iter().map(Cells::len).collect();
        let peak = counts.iter().max().copied();
        assert_eq!(
            [&details.final_population, &details.max_population, &details.max_population_at]
                .map(small),
            [counts.last().copied(), peak, counts.iter().position(|&count| Some(count) == peak)],
            "seed {seed}"
        );
    }
}

/// The distinct objects that some small soups leave under `rule`.
fn objects(rule: &str) -> Vec<Cells> {
    let census = |seed| {
        let mut soup = universe(rule, &soup(seed, (0, 0), (7, 7)), Engine::Auto);
        soup.analyze(&mut Control::new()).unwrap().census.into_iter().map(|tally| tally.apgcode)
    };
    let codes: std::collections::BTreeSet<_> = (0..60).flat_map(census).collect();
    codes.iter().map(|code| cells_of(&Universe::parse(code).unwrap())).collect()
}

fn is_congruent(a: &Cells, b: &Cells) -> bool {
    let shape = |cells: Cells| {
        let first = *cells.first().unwrap();
        cells.iter().map(|(x, y)| (x - first.0, y - first.1)).collect::<Vec<_>>()
    };
    (0..8).any(|turn: i64| {
        let flipped = a.iter().map(|&(x, y)| (x * (1 - (turn & 2)), y * (1 - (turn & 4) / 2)));
        shape(flipped.map(|(x, y)| if turn % 2 == 1 { (y, x) } else { (x, y) }).collect())
            == shape(b.clone())
    })
}

#[test]
fn objects_from_soups_agree_with_brute_force() {
    for rule in ["B3/S23", "B36/S125", "B3/S2-i34q", "B368/S245"] {
        for cells in objects(rule) {
            let (analysis, details) = describe(&mut universe(rule, &cells, Engine::Auto));
            let period = small(&analysis.period).unwrap();
            let phases = history(rule, &cells, period + 1);
            let changes: usize = phases.windows(2).map(|pair| (&pair[0] ^ &pair[1]).len()).sum();
            let modulus = (1..=period).find(|&at| is_congruent(&cells, &phases[at]));
            let heat = changes as f64 / period as f64;
            assert_eq!((small(&details.modulus), details.heat), (modulus, Some(heat)), "{cells:?}");

            let ever: Cells = phases.iter().flatten().copied().collect();
            let always = ever.iter().filter(|cell| phases.iter().all(|phase| phase.contains(cell)));
            let parts = Some(always.count()).filter(|_| analysis.kind != Kind::Spaceship);
            assert_eq!(small(&details.stator), parts);
            assert_eq!(small(&details.rotor), parts.map(|stator| ever.len() - stator));
        }
    }
}

/// Every condition of a rule, with its side: 0 for birth and 1 for survival.
fn conditions(has_letters: bool) -> Vec<(usize, String)> {
    let letters = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"];
    let spellings = |count: usize| match letters[count.min(8 - count)] {
        letters if has_letters && !letters.is_empty() => {
            letters.chars().map(|letter| format!("{count}{letter}")).collect()
        }
        _ => vec![count.to_string()],
    };
    let births = (1..=8).flat_map(spellings).map(|text| (0, text));
    births.chain((0..=8).flat_map(spellings).map(|text| (1, text))).collect()
}

#[test]
fn a_range_has_just_the_conditions_that_can_be_changed_one_by_one() {
    let is_life = |(side, text): &(usize, String)| {
        text.starts_with('3') || *side == 1 && text.starts_with('2')
    };
    let name = |conditions: &[(usize, String)]| {
        let list = |side| conditions.iter().filter(move |c| c.0 == side).map(|c| &*c.1);
        format!("B{}/S{}", list(0).collect::<String>(), list(1).collect::<String>())
    };
    for pattern in ["block", "toad", "lwss", "pulsar", "figure-eight"] {
        let (cells, details) = (placed(pattern, 0, |cell| cell), builtin(pattern));
        let phases = history("B3/S23", &cells, 9);
        for (range, has_letters) in
            [(details.rule_range, false), (details.isotropic_rule_range, true)]
        {
            let all = conditions(has_letters);
            let is_free = |changed: &(usize, String)| {
                let others: Vec<_> =
                    all.iter().filter(|&c| is_life(c) != (c == changed)).cloned().collect();
                history(&name(&others), &cells, 9) == phases
            };
            let free: Vec<_> = all.iter().filter(|c| is_free(c)).collect();
            let rule = |if_free: bool| {
                let is_in =
                    |c: &&(usize, String)| if free.contains(c) { if_free } else { is_life(c) };
                name(&all.iter().filter(is_in).cloned().collect::<Vec<_>>()).parse().unwrap()
            };
            let range = range.unwrap();
            assert_eq!((range.min, range.max), (rule(false), rule(true)), "{pattern}");
        }
    }
}

#[test]
fn other_rules_get_what_can_be_given() {
    // Two cells are born, two start to die and two end.
    let brain = rle("/2/3", "2A$2B!");
    assert_eq!((small(&brain.modulus), brain.heat, &brain.rule_range), (Some(1), Some(6.0), &None));
    assert!(brain.notes[0].contains("two states"));

    // An electron goes round a ring of four, beside a piece of wire that it never reaches.
    let ring = rle("WireWorld", ".A3.C$B.C$.C!");
    assert_eq!([&ring.modulus, &ring.rotor, &ring.stator].map(small), [4, 4, 1].map(Some));
    assert_eq!(small(&rle("WireWorld", ".A$B.C$.C!").modulus), Some(1));

    let blinking = rle("B0/S", "o!");
    assert_eq!((small(&blinking.modulus), blinking.heat, blinking.notes.len()), (Some(2), None, 2));

    // A glider visits four diagonals of the torus.
    let torus = rle("B3/S23:T8,8", "bo$2bo$3o!");
    assert_eq!((&torus.modulus, torus.heat, small(&torus.rotor)), (&None, Some(4.0), Some(32)));
    assert_eq!(ranges(&torus)[0], "B3/S23:T8,8 B3678/S0235678:T8,8");

    // The domino turns by a quarter, which is no symmetry of the hexagon, into another shape.
    assert_eq!(small(&rle("B2/S34H", "2o!").modulus), Some(2));
}

#[test]
fn far_parts_and_huge_periods_get_what_can_be_given() {
    let mut far = Universe::builtin("blinker").unwrap();
    let distance = farlife::parse_count("1e30").unwrap();
    (0..3).for_each(|x| far.set(&distance + x as u8, 0, true).unwrap());
    let details = describe(&mut far).1;
    assert_eq!(
        (details.heat, small(&details.rotor), details.rule_range),
        (Some(8.0), Some(8), None)
    );

    let late = rle("B3/S23", "bo$2bo$3o1000000000$1000000002b2o$1000000002b2o!");
    assert_eq!((small(&late.final_population), late.max_population), (Some(0), None));
    assert!(late.notes[0].contains("100 million"));
}

#[test]
fn details_can_be_stopped_and_refuse_another_patterns_analysis() {
    let mut pulsar = Universe::builtin("pulsar").unwrap();
    let analysis = pulsar.analyze(&mut Control::new()).unwrap();
    let late = pulsar.details(&analysis, &mut Control::new().time_limit(Duration::ZERO)).unwrap();
    assert_eq!((late.stopped_by, late.heat), (Some(ErrorKind::TimedOut), None));
    let cancel = Cancel::new();
    cancel.cancel();
    let stop = pulsar.details(&analysis, &mut Control::new().cancelled_by(&cancel)).unwrap_err();
    assert_eq!(stop.kind(), ErrorKind::Cancelled);
    let other = Universe::builtin("toad").unwrap().details(&analysis, &mut Control::new());
    assert!(other.unwrap_err().to_string().contains("not of this pattern"));
}
