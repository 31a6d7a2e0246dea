//! Every form that the CPU has, against the rule's definition applied cell by cell.

use super::{RunningSums, Scratch};
use crate::kernel::{bitmap::Bitmap, portable::Portable, vector::Vector};
use crate::rule::LargerThanLife;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const SHAPES: &str = "MNC2BD+X*#HA3GL";

/// The scratch is shared by all cases, so that each finds what others left in it.
struct Trial {
    random: SplitMix64,
    scratch: Scratch,
}

fn parse(text: &str) -> LargerThanLife {
    LargerThanLife::parse(text).expect("it is of the family").expect("it is valid")
}

fn state(bitmap: &Bitmap, x: usize, y: usize) -> u8 {
    (0..bitmap.planes()).map(|plane| (bitmap.bits(plane, x, y) as u8 & 1) << plane).sum()
}

impl Trial {
    fn new(seed: u64) -> Self {
        Self { random: SplitMix64::seed_from_u64(seed), scratch: Scratch::default() }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u64() as usize % bound
    }

    fn hex(&mut self, digits: usize) -> String {
        (0..digits).map(|_| format!("{:x}", self.below(16))).collect()
    }

    /// Noise in some rows, with rubbish past the side and sometimes a spare plane.
    fn window(&mut self, side: usize, states: usize, rows: std::ops::Range<usize>) -> Bitmap {
        let planes = (states - 1).ilog2() as usize + 1;
        let mut window = Bitmap::default();
        window.reset(side, (planes + self.below(2)).min(8));
        for y in rows {
            for x in 0..side.next_multiple_of(64) {
                let bits = self.random.next_u64() as usize;
                let state = [1, 1, 0, 0, states - 1, (bits >> 32) % states][bits % 6];
                for plane in 0..planes {
                    window.row_mut(plane, y)[x / 64] |= (state as u64 >> plane & 1) << (x % 64);
                }
            }
        }
        window
    }

    /// A rule whose runs lie among the sums that occur in the first row and column of the result.
    fn rule_for(&mut self, head: &str, shape: &str, window: &Bitmap) -> LargerThanLife {
        let rule = parse(&format!("{head},S,B,N{shape}"));
        let (reach, side) = (rule.reach() as i64, window.side() - 2 * rule.reach());
        let mut list = |runs: usize| {
            let run = |_| {
                let [least, most] = [(self.below(side), 0), (0, self.below(side))].map(|(x, y)| {
                    let term = |dx: i64, dy: i64| {
                        let state = state(window, x + dx as usize, y + dy as usize);
                        let weight = rule.weight(false, (dx - reach, dy - reach));
                        weight * i64::from(rule.values()[usize::from(state)])
                    };
                    let row = |dy| (0..=2 * reach).map(|dx| term(dx, dy)).sum::<i64>();
                    (0..=2 * reach).map(row).sum::<i64>().max(0)
                });
                format!("{}-{}", least.min(most), least.max(most))
            };
            (0..runs).map(run).collect::<Vec<_>>().join(",")
        };
        let [kept, born] = [[1, 1], [1, 1], [0, 2], [3, 0], [2, 3]][side % 5];
        parse(&format!("{head},S{},B{},N{shape}", list(kept), list(born)))
    }

    fn results(&mut self, rule: &LargerThanLife, window: &Bitmap, is_odd: bool) -> Vec<Bitmap> {
        let (sums, mut results) = (RunningSums::new(rule), Vec::new());
        macro_rules! run {
            ($vector:ty, $cpu:expr) => {
                if let Some(cpu) = $cpu {
                    let mut next = window.clone();
                    <$vector>::enable(cpu, || {
                        sums.advance::<$vector>(cpu, window, is_odd, &mut next, &mut self.scratch);
                    });
                    results.push(next);
                }
            };
        }
        run!(Portable, Some(()));
        #[cfg(target_arch = "x86_64")]
        run!(crate::kernel::avx2::Avx2, crate::kernel::avx2::Cpu::detect());
        #[cfg(target_arch = "x86_64")]
        run!(crate::kernel::avx512::Avx512, crate::kernel::avx512::Cpu::detect());
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        run!(crate::kernel::neon::Neon, crate::kernel::neon::Cpu::detect());
        results
    }

    /// Checks every cell, or as many at random as take no longer, and counts those that live.
    fn check(&mut self, rule: &LargerThanLife, window: &Bitmap) -> usize {
        let is_odd = self.below(2) == 1;
        let results = self.results(rule, window, is_odd);
        let (reach, next) = (rule.reach(), &results[0]);
        let side = window.side() - 2 * reach;
        assert_eq!((next.side(), next.planes()), (side, window.planes()));
        assert!(results.iter().all(|other| other == next), "the forms differ in {rule}");
        let affordable = (400_000 / (2 * reach + 1).pow(2)).max(16);
        let mut population = 0;
        for n in 0..affordable.min(side * side) {
            let n = if affordable < side * side { self.below(side * side) } else { n };
            let (x, y) = (n % side, n / side);
            let wanted = rule.next_state(is_odd != ((x + y) % 2 == 1), |(dx, dy)| {
                state(
                    window,
                    ((x + reach) as i64 + dx) as usize,
                    ((y + reach) as i64 + dy) as usize,
                )
            });
            assert_eq!(state(next, x, y), wanted, "{rule} at {x}, {y} of {side}");
            population += usize::from(wanted == 1);
        }
        population
    }

    fn check_shape(&mut self, range: usize, states: usize, shape: &str, side: usize) -> usize {
        let head = format!("R{range},C{states}");
        let whole = side + 2 * parse(&format!("{head},S,B,N{shape}")).reach();
        let window = self.window(whole, states, 0..whole);
        let rule = self.rule_for(&head, shape, &window);
        self.check(&rule, &window)
    }
}

#[test]
fn every_shape_follows_the_definition() {
    let mut trial = Trial::new(1);
    for shape in SHAPES.chars().map(String::from) {
        let mut population = 0;
        for range in [1, 2, 5, 7, 8, 13, 33] {
            let (states, side) =
                ([2, 2, 2, 3, 4, 5, 16, 17, 64, 100, 256][trial.below(11)], 1 + trial.below(140));
            population += trial.check_shape(range, states, &shape, side);
        }
        assert!(population > 100, "N{shape} was tried only on cells that die");
    }
}

#[test]
fn squares_with_one_run_each_follow_the_definition() {
    let mut trial = Trial::new(6);
    for range in 1..=32 {
        // These sides get one run for births and one for survivals.
        let (states, side) = (2 + trial.below(2) * trial.below(8), 1 + 5 * trial.below(30));
        trial.check_shape(range, states, "M", side);
    }
    assert!(trial.check_shape(2, 2, "M", 776) > 100);
}

#[test]
fn masks_and_weights_follow_the_definition() {
    let mut trial = Trial::new(2);
    for case in 0..48 {
        let (range, states) = (1 + trial.below(4), [2, 3, 6][trial.below(3)]);
        let (cells, flip) = ((2 * range + 1).pow(2), ["", "L", "H"][case % 3]);
        let shape = match case % 4 {
            0 => format!("@{}{flip}", trial.hex(range * (range + 1))),
            1 => format!("W{}{flip}", trial.hex(cells)),
            2 => format!("W{}{flip}", trial.hex(2 * cells)),
            _ => format!("W{}{flip},{}", trial.hex(cells), trial.hex(states)),
        };
        let side = 1 + trial.below(130);
        trial.check_shape(range, states, &shape, side);
    }
}

#[test]
fn long_ranges_and_large_squares_follow_the_definition() {
    let mut trial = Trial::new(3);
    for (range, states, shape, side) in [
        (1, 2, "M", 600),
        (2, 3, "L", 585),
        (3, 2, "N", 700),
        (1, 3, "W1239a4567,172", 520),
        (40, 4, "C", 560),
        (127, 2, "M", 70),
        (128, 2, "M", 900),
        (500, 2, "N", 30),
    ] {
        trial.check_shape(range, states, shape, side);
    }
}

#[test]
fn a_full_neighbourhood_does_not_overflow_its_lane() {
    let mut trial = Trial::new(4);
    // The largest sums are 224, 255, 256, 288, 65024 and 66048.
    let weights = ["7f7f01000000000000", "7f7f02000000000000"].map(|hex| (1, format!("W{hex}")));
    for (range, shape) in
        [7, 8, 127, 128].map(|range| (range, "M".into())).into_iter().chain(weights)
    {
        let most = *parse(&format!("R{range},C0,S,B,N{shape}")).sums().end();
        let mut window = Bitmap::default();
        window.reset(2 * range + 3, 1);
        window.words_from_mut(0, 0).fill(!0);
        for (kept, population) in [
            (format!("{most}"), 9),
            (format!("0-{most}"), 9),
            (format!("0-{}", most - 1), 0),
            (String::new(), 0),
        ] {
            let rule = parse(&format!("R{range},C0,S{kept},B1,N{shape}"));
            assert_eq!(trial.check(&rule, &window), population, "{rule}");
        }
    }
}

#[test]
fn empty_rows_are_skipped_only_where_nothing_is_born() {
    let mut trial = Trial::new(5);
    for rule in
        ["R3,C0,S0-9,B1-20", "R2,C4,S2,B1-3,NN", "R2,C0,S1,B0-4", "R1,C0,S,B8,NW111101111,10"]
    {
        let rule = parse(rule);
        for _ in 0..8 {
            let (top, height) = (trial.below(200), trial.below(4));
            let window = trial.window(204, rule.states(), top..top + height);
            trial.check(&rule, &window);
        }
    }
}
