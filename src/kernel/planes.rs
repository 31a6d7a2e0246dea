//! Generations and History: the two-state circuits on the live cells, and bit-sliced marks beside them.

use super::bitmap::Bitmap;
use super::circuit::{Circuit, Task, WINDOW_SIDE, Window};
use super::form::Form;
use super::vector::Vector;
use crate::rule::{cell, neighbourhood_offsets};
use std::array;
use std::iter::StepBy;
use std::ops::Range;

/// The spare rows above and below a window, so that its first and last rows have neighbours.
const MARGIN: usize = 8;

#[derive(Clone)]
#[repr(align(64))]
struct Rows([u64; WINDOW_SIDE + 2 * MARGIN]);

impl Rows {
    const EMPTY: Self = Self([0; _]);

    #[inline(always)]
    fn new(row: impl Fn(usize) -> u64) -> Self {
        let mut rows = Self::EMPTY;
        rows.0[MARGIN..][..WINDOW_SIDE].iter_mut().zip(0..).for_each(|(cells, y)| *cells = row(y));
        rows
    }

    #[inline(always)]
    fn load<V: Vector>(&self, cpu: V::Cpu, y: usize) -> V {
        V::load(cpu, &self.0[MARGIN + y..])
    }

    #[inline(always)]
    fn store<V: Vector>(&mut self, y: usize, cells: V) {
        cells.store(&mut self.0[MARGIN + y..]);
    }
}

/// The first row of each vector that has some of `rows`.
#[inline(always)]
fn vectors<V: Vector>(rows: &Range<usize>) -> StepBy<Range<usize>> {
    (rows.start / V::LANES * V::LANES..rows.end.min(WINDOW_SIDE + 1 - V::LANES)).step_by(V::LANES)
}

/// Finds the cells that the two-state rule would have alive next.
struct Fates<'a> {
    live: &'a Rows,
    wall: Option<&'a Window>,
    rows: &'a Range<usize>,
    fates: &'a mut Rows,
}

impl Task for Fates<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu, circuit: &impl Circuit<V>) {
        for y in vectors::<V>(self.rows) {
            let live = &self.live.0[MARGIN + y - 1..];
            let rows = [V::load(cpu, live), V::load(cpu, &live[1..]), V::load(cpu, &live[2..])];
            let mut fates = circuit.next_rows(rows);
            if let Some(wall) = self.wall {
                fates = fates.and(V::load(cpu, &wall[y..]));
            }
            self.fates.store(y, fates);
        }
    }
}

/// Some generations of a window of 64×64 cells, after which its `kept` rows are right, but for their ends.
pub(super) struct PlanePass<'a> {
    pub form: &'a Form,
    pub kept: Range<usize>,
    pub generations: u8,
    /// The cells outside it stay dead.
    pub wall: Option<&'a Window>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum PlaneRule {
    Generations { states: usize },
    History { neighbours: usize },
}

impl PlaneRule {
    #[inline(always)]
    pub fn advance<V: Vector>(self, cpu: V::Cpu, window: &mut Bitmap, pass: &PlanePass) {
        let planes = window.windows_mut();
        match self {
            Self::History { neighbours } => pass.history::<V>(cpu, planes, neighbours),
            Self::Generations { states } => match (states - 1).ilog2() + 1 {
                ..=2 => pass.generations::<V, 2>(cpu, planes, states),
                3 => pass.generations::<V, 3>(cpu, planes, states),
                4 => pass.generations::<V, 4>(cpu, planes, states),
                5 => pass.generations::<V, 5>(cpu, planes, states),
                6 => pass.generations::<V, 6>(cpu, planes, states),
                7 => pass.generations::<V, 7>(cpu, planes, states),
                _ => pass.generations::<V, 8>(cpu, planes, states),
            },
        }
    }
}

impl PlanePass<'_> {
    /// For each generation, the rows that can still reach the kept ones.
    #[inline(always)]
    fn cone(&self) -> impl Iterator<Item = Range<usize>> {
        let rims = (0..usize::from(self.generations)).rev();
        rims.map(|rim| self.kept.start - rim..self.kept.end + rim)
    }

    /// A cell's state goes up by one unless it stays dead or alive, and the last state goes to 0.
    #[inline(always)]
    fn generations<V: Vector, const PLANES: usize>(
        &self,
        cpu: V::Cpu,
        planes: &mut [Window],
        states: usize,
    ) {
        let planes = &mut planes[..PLANES];
        let mut live =
            Rows::new(|y| (1..PLANES).fold(planes[0][y], |live, p| live & !planes[p][y]));
        let last: [u64; PLANES] = array::from_fn(|p| ((states as u64 - 1) >> p & 1).wrapping_neg());
        let mut fates = Rows::EMPTY;
        for rows in self.cone() {
            self.form.run(Fates { live: &live, wall: self.wall, rows: &rows, fates: &mut fates });
            for y in vectors::<V>(&rows) {
                let (lives, lowest) = (fates.load::<V>(cpu, y), V::load(cpu, &planes[0][y..]));
                let (mut is_dying, mut is_not_last) =
                    (V::splat(cpu, 0), lowest.xor(V::splat(cpu, last[0])));
                for p in 1..PLANES {
                    let bits = V::load(cpu, &planes[p][y..]);
                    is_dying = is_dying.or(bits);
                    is_not_last = is_not_last.or(bits.xor(V::splat(cpu, last[p])));
                }
                live.store(y, lives.and_not(is_dying));
                let mut carry = is_dying.or(lowest.xor(lives));
                for plane in planes.iter_mut() {
                    let bits = V::load(cpu, &plane[y..]);
                    bits.xor(carry).and(is_not_last).store(&mut plane[y..]);
                    carry = carry.and(bits);
                }
            }
        }
    }

    /// A cell's last state follows from its first, and from whether it was ever and always alive.
    #[inline(always)]
    fn history<V: Vector>(&self, cpu: V::Cpu, planes: &mut [Window], neighbours: usize) {
        let [ones, twos, fours, ..] = planes else {
            unreachable!("seven states take three planes")
        };
        let sixes = Rows::new(|y| twos[y] & fours[y]);
        let beside_sixes = (sixes.0 != Rows::EMPTY.0).then(|| beside(&sixes, neighbours));
        let mut live = Rows::new(|y| ones[y]);
        let (mut ever, mut always, mut fates) = (live.clone(), live.clone(), Rows::EMPTY);
        for rows in self.cone() {
            self.form.run(Fates { live: &live, wall: self.wall, rows: &rows, fates: &mut fates });
            for y in vectors::<V>(&rows) {
                let mut lives = fates.load::<V>(cpu, y);
                if let Some(beside_sixes) = &beside_sixes {
                    let is_killed = live.load::<V>(cpu, y).and(beside_sixes.load(cpu, y));
                    lives = lives.and_not(is_killed.or(sixes.load(cpu, y)));
                }
                live.store(y, lives);
                ever.store(y, lives.or(ever.load(cpu, y)));
                always.store(y, lives.and(always.load(cpu, y)));
            }
        }
        for y in 0..WINDOW_SIDE {
            let (live, six) = (live.0[MARGIN + y], sixes.0[MARGIN + y]);
            let is_marked = ones[y] & twos[y] | fours[y] & !twos[y];
            let is_five = fours[y] & always.0[MARGIN + y];
            let is_trail = !is_marked & !live & (twos[y] | ever.0[MARGIN + y]);
            ones[y] = live;
            twos[y] = is_trail | is_marked & live & !is_five;
            fours[y] = six | is_five | is_marked & !live;
        }
    }
}

/// The cells that have one of `cells` among their `neighbours`.
fn beside(cells: &Rows, neighbours: usize) -> Rows {
    let mut beside = Rows::EMPTY;
    for (dx, dy) in neighbourhood_offsets().filter(|&(dx, dy)| neighbours & cell::at(dx, dy) != 0) {
        let source = &cells.0[MARGIN.wrapping_add_signed(dy as isize)..][..WINDOW_SIDE];
        for (row, cells) in beside.0[MARGIN..].iter_mut().zip(source) {
            *row |= cells << u8::from(dx < 0) >> u8::from(dx > 0);
        }
    }
    beside
}
