//! Several patterns in one text.

use super::*;
use proptest::prelude::*;

/// What must not be lost to a neighbour, or taken from one.
fn summary(universe: &Universe) -> String {
    let (rule, generation, name) = (universe.rule(), universe.generation(), universe.name());
    format!("{:x} {rule} {generation} {name:?} {:?}", universe.digest(), universe.author())
}

fn each(text: &str) -> Vec<farlife::Result<Universe>> {
    Loader::new().read_each(text.as_bytes()).collect()
}

fn populations(text: &str) -> Vec<u32> {
    each(text).into_iter().map(|one| one.unwrap().population().try_into().unwrap()).collect()
}

const FILES: [&str; 12] = [
    "#N Glider\n#O Richard Guy\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "#CXRLE Pos=-7,9 Gen=12\n#N Row\n\nx = 4, y = 1, rule = B36/S23\n4o!\n#C [[ THUMBNAIL ]]\n",
    "#r 23/36\nx = 2, y = 1 (wow!)\n#C It is short!\n2o!",
    "x = 5, y = 1 5o!\r\n",
    "#Life 1.05\n#C A stale first line\nx = 6, y = 1\n6o!\n",
    "x = 1, y = 1, rule = Step\nB!\n@RULE Step\nx = 1, y = 1\nA!\n@TABLE\nn_states:3\n\
     neighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n",
    "[M2]\n#R B3/S238\n#G 5\n#N Square\n$.*$..*$***$\n4 0 0 0 1\n",
    "!Name: Plain\n!\n...\n..O\n\nOOO\n",
    "#Life 1.05\n#N\n#P 3 4\n.*\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#D Words\n#L .A$2.A$\n#L 3A\n",
    "x = 0, y = 0\n!\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn joined_files_are_read_as_each_is_alone(files in prop::collection::vec(prop::sample::select(&FILES[..]), 1..6)) {
        // Plaintext is not told from the tables of a rule file above it.
        prop_assume!(!files.windows(2).any(|pair| pair[0].contains("@RULE") && pair[1].starts_with('!')));
        let alone: Vec<_> = files.iter().map(|&file| summary(&read(file))).collect();
        let joined: Vec<_> = each(&files.concat()).iter().map(|one| summary(one.as_ref().unwrap())).collect();
        prop_assert_eq!(joined, alone);
    }
}

#[test]
fn lists_and_threads_give_every_pattern() {
    assert_eq!(populations("xs4_33\nxp2_7\n\nxq4_153"), [4, 3, 5]);
    assert_eq!(populations("3o!\nbo$2bo$\n3o!\n2o$2o!"), [3, 5, 4]);
    assert_eq!(populations("! a.cells\nOO\n! b.cells\n.O\nOO\n"), [2, 3]);
    assert_eq!(populations("#N A x = 2, y = 1 2o!\n#N B x = 3, y = 1 3o!\n"), [2, 3]);
    let thread = "Look at this!\n[code]x = 2, y = 1\n2o![/code]\nAnd...\n...\n\
        > x = 3, y = 1\n> 3o!\nNo, bob, this:\n```\nx = 4, y = 1\n4o!\n```\nBye!\n";
    assert_eq!(populations(thread), [2, 3, 4]);
    let packed = gzipped("3o!\n4o!\n");
    assert_eq!(Loader::new().read_each(&packed[..]).flatten().count(), 2);
}

#[test]
fn a_mistake_names_its_line_of_the_whole_and_hides_no_other_pattern() {
    let read = each("x = 1, y = 1\no!\n\nx = 1, y = 2\no$\n?!\nx = 2, y = 1\n2o!");
    let lines: Vec<_> = read.iter().map(|one| one.as_ref().err().and_then(Error::line)).collect();
    assert_eq!(lines, [None, Some(6), None]);
    assert!(matches!(&each("")[..], [Err(error)] if error.to_string().contains("nothing in it")));
}

#[test]
fn an_endless_stream_is_read_as_far_as_it_is_asked_and_an_endless_pattern_is_refused() {
    use std::io::{Read, repeat};

    let loader = Loader::new().memory_limit(4 << 20);
    let mut patterns = loader.read_each(b"3o!\n4o!\nx = 1, y = 1\n".chain(repeat(b'b')));
    assert_eq!(patterns.by_ref().take(2).flatten().count(), 2);
    assert_eq!(patterns.next().unwrap().unwrap_err().kind(), farlife::ErrorKind::Memory);
    assert!(patterns.next().is_none());
}
