//! Turns a neighbourhood into a few taps on running sums.
//!
//! Differencing the weights along a direction, and summing the cells along it, leaves every count
//! as it was. A square then needs only its four corners, whatever its range.

use crate::rule::LargerThanLife;

/// An offset, with the row first so that offsets sort in reading order.
pub(super) type Offset = (i32, i32);

const EAST: Offset = (0, 1);
pub(super) const SOUTH: Offset = (1, 0);

/// The directions that may follow [`EAST`]. Each is one row down.
const DIRECTIONS: [Offset; 4] = [SOUTH, SOUTH, (1, 1), (1, -1)];

/// About how many taps cost as much as a further running sum.
const TAPS_PER_SUM: usize = 6;

type Taps = Vec<(Offset, i32)>;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// The directions of the running sums that follow the one along the rows.
    pub directions: Vec<Offset>,
    /// The first two of each are added, and the others subtracted.
    pub fours: Vec<[Offset; 4]>,
    pub weighted: Taps,
    /// A run of sums for state 0 and one for state 1, as its start and how much further it goes.
    pub runs: Vec<[(i64, i64); 2]>,
}

fn differenced(taps: &Taps, (down, across): Offset) -> Taps {
    let moved = taps.iter().map(|&((y, x), weight)| ((y - down, x - across), -weight));
    let mut all: Taps = taps.iter().copied().chain(moved).collect();
    // The stable sort finds that both halves are in order, and just merges them.
    all.sort_by_key(|&(offset, _)| offset);
    all.dedup_by(|next, kept| {
        if next.0 == kept.0 {
            kept.1 += next.1;
        }
        next.0 == kept.0
    });
    all.retain(|&(_, weight)| weight != 0);
    all
}

fn cost((directions, taps): &(Vec<Offset>, Taps)) -> usize {
    // The first sum southward comes with the one along the rows.
    let further_sums = directions.len() - usize::from(directions.first() == Some(&SOUTH));
    let tap_cost = |&(_, weight): &(Offset, i32)| if weight.abs() == 1 { 1 } else { 3 };
    further_sums * TAPS_PER_SUM + taps.iter().map(tap_cost).sum::<usize>()
}

/// The best choice among `directions`, and the taps that it leaves.
fn cheapest(taps: Taps, directions: &[Offset]) -> (Vec<Offset>, Taps) {
    let Some((&first, rest)) = directions.split_first() else { return (Vec::new(), taps) };
    let mut with = cheapest(differenced(&taps, first), rest);
    with.0.insert(0, first);
    let others = &rest[rest.iter().take_while(|&&direction| direction == first).count()..];
    std::cmp::min_by_key(with, cheapest(taps, others), cost)
}

impl Plan {
    /// The plan for the cells of one parity.
    pub fn new(rule: &LargerThanLife, is_odd: bool) -> Self {
        let reach = rule.reach() as i32;
        // A hole in the middle would cost taps, so the cell counts itself and the runs move to match.
        let centre = rule.weight(is_odd, (1, 0)).max(rule.weight(is_odd, (1, 1)));
        let weight = |(y, x): Offset| match (y, x) {
            (0, 0) => centre,
            _ => rule.weight(is_odd, (x.into(), y.into())),
        };
        let mut taps = Taps::new();
        for y in -reach..=reach {
            let row = (-reach - 1..reach + 1).map(|x| (y, x));
            let row = row.map(|(y, x)| ((y, x), (weight((y, x)) - weight((y, x + EAST.1))) as i32));
            taps.extend(row.filter(|&(_, weight)| weight != 0));
        }
        let (directions, taps) = cheapest(taps, &DIRECTIONS);
        let (fours, weighted) = in_fours(taps);

        let lists = rule.lives_with();
        let impossible = rule.sums().end() + 1;
        let run = |state: usize, index: usize| {
            let run = lists[state].get(index).cloned().unwrap_or(impossible..=impossible);
            (run.start() + centre * i64::from(rule.values()[state]), run.end() - run.start())
        };
        let runs = (0..lists[0].len().max(lists[1].len())).map(|n| [run(0, n), run(1, n)]);
        Self { directions, fours, weighted, runs: runs.collect() }
    }
}

/// Groups the taps of weight 1 and -1, which need no multiplication, and returns the rest.
fn in_fours(taps: Taps) -> (Vec<[Offset; 4]>, Taps) {
    let (units, mut weighted): (Taps, Taps) = taps.into_iter().partition(|tap| tap.1.abs() == 1);
    let (mut added, mut subtracted): (Taps, Taps) = units.into_iter().partition(|tap| tap.1 == 1);
    let paired = added.len().min(subtracted.len()) / 2 * 2;
    weighted.extend(added.drain(paired..).chain(subtracted.drain(paired..)));
    let pairs = added.chunks(2).zip(subtracted.chunks(2));
    (pairs.map(|(plus, minus)| [plus[0].0, plus[1].0, minus[0].0, minus[1].0]).collect(), weighted)
}
