//! What each writer writes, its reader reads back.

use super::*;
use farlife::{BigInt, Rect, Rule};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

/// Runs as (x, y, length), some long enough to cross many leaves.
fn runs() -> impl Strategy<Value = Vec<(i64, i64, i64)>> {
    vec((-70..70i64, -40..40i64, prop_oneof![8 => 1..4i64, 1 => 1..400i64]), 0..40)
}

fn offset() -> impl Strategy<Value = i64> {
    prop_oneof![Just(0), -100..100i64, -(1i64 << 61)..1 << 61]
}

fn rule() -> impl Strategy<Value = Rule> {
    prop::sample::select(&["Life", "B2-a/S12", "B03/S23", "B2/S34H", "W110", "MAPAZHyvw"][..])
        .prop_map(|name| name.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn cells_rule_and_comments_come_back(
        runs in runs(),
        (left, top) in (offset(), offset()),
        rule in rule(),
        comments in vec("[ -~é]{0,20}[!-~]", 1..4),
    ) {
        let run_cells = |&(x, y, len): &(i64, i64, i64)| (x..x + len).map(move |x| (left + x, top + y));
        let live = Vec::from_iter(runs.iter().flat_map(run_cells).collect::<BTreeSet<_>>());
        let mut original = Universe::from_cells(rule.clone(), live.clone()).unwrap();
        original.set_comments(comments.clone());
        for format in FORMATS {
            let copy = read(written(&original, format).0);
            prop_assert_eq!(copy.comments(), &comments[..]);
            prop_assert_eq!(copy.warnings(), [""; 0]);
            if format == Format::Plaintext {
                let min_x = live.iter().map(|cell| cell.0).min().unwrap_or(0);
                let min_y = live.iter().map(|cell| cell.1).min().unwrap_or(0);
                let moved: Vec<_> = live.iter().map(|(x, y)| (x - min_x, y - min_y)).collect();
                prop_assert_eq!(cells(&copy), moved);
            } else {
                prop_assert_eq!(&cells(&copy), &live);
                prop_assert_eq!(copy.rule(), &rule);
            }
        }
    }

    /// Counts of every length, and line ends even inside them, fall at every place in the reader's blocks.
    #[test]
    fn rle_items_are_read_wherever_they_fall(
        items in vec((prop::sample::select(&b"bbbooo$"[..]), 0..6u32, any::<u32>(), 0..60usize), 0..400),
    ) {
        let (mut text, mut live, mut x, mut y) = ("x = 0, y = 0\n".to_owned(), Vec::new(), 0, 0);
        for (symbol, digits, random, blank) in items {
            let digits = if symbol == b'o' { digits % 3 } else { digits };
            let count = i64::from(random % 10u32.pow(digits)) + 1;
            let mut item = if digits == 0 { String::new() } else { count.to_string() };
            item.push(symbol.into());
            if blank < item.len() {
                item.insert(blank, '\n');
            }
            text += &item;
            match symbol {
                b'$' => (x, y) = (0, y + count),
                b'b' => x += count,
                _ => {
                    live.extend((x..x + count).map(|x| (x, y)));
                    x += count;
                }
            }
        }
        live.sort_unstable();
        prop_assert_eq!(cells(&read(text + "!")), live);
    }

    #[test]
    fn cells_far_apart_come_back(live in prop::collection::btree_set((offset(), offset()), 1..12)) {
        let original = Universe::from_cells(Rule::default(), live.clone()).unwrap();
        for format in [Format::Rle, Format::Macrocell, Format::Life106] {
            prop_assert_eq!(cells(&read(written(&original, format).0)), Vec::from_iter(live.clone()));
        }
    }

    #[test]
    fn huge_positions_and_generations_come_back(
        (x, y) in ("-?[1-9][0-9]{0,90}", "-?[1-9][0-9]{0,90}"),
        generation in "[1-9][0-9]{0,900}",
    ) {
        let text = format!("#CXRLE Pos={x},{y} Gen={generation}\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
        let copy = read(written(&read(&text), Format::Macrocell).0);
        let [left, top] = [x, y].map(|edge| edge.parse::<BigInt>().unwrap());
        prop_assert_eq!(copy.bounding_box(), Rect::new(left, top, 3, 3));
        prop_assert_eq!(written(&copy, Format::Rle).0, text);
    }
}

/// Large enough for a second thread to take over, part of the way through.
#[test]
fn a_large_file_reads_the_same_on_two_threads() {
    let soup = farlife::Universe::soup(farlife::Rule::default(), (2400, 2400), 0.05, 1).unwrap();
    for format in [farlife::Format::Rle, farlife::Format::Macrocell] {
        let mut text = Vec::new();
        soup.write(&mut text, format).unwrap();
        let loader = farlife::Loader::new().threads(2).memory_limit(1 << 30);
        assert_eq!(loader.read(&text[..]).unwrap().digest(), soup.digest());
        let near_the_end = text.len() - 100;
        text[near_the_end] = b'?';
        assert_eq!(loader.read(&text[..]).unwrap_err().kind(), farlife::ErrorKind::Invalid);
    }
}
