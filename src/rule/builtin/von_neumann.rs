//! John von Neumann's rule of 29 states, and Renato Nobili's of 32, in which signals can cross.

use crate::error::Result;
use crate::geometry::Cell;
use crate::rule::appearance::Appearance;
use crate::rule::builder::{Budget, Builder};
use crate::rule::decision::DecisionTree;

/// East, north, west and south, in the order of the arrows' states.
const DIRECTIONS: [Cell; 4] = [(1, 0), (0, -1), (-1, 0), (0, 1)];

// What the neighbours do to a cell. The first three have a bit for each axis, horizontal first.
const ORDINARY_HITS: u16 = 0b11;
const ORDINARY_POINTS: u16 = 0b11 << 2;
const POINTS_ELSEWHERE: u16 = 0b11 << 4;
const QUIET_ORDINARY_POINTS: u16 = 1 << 6;
const SPECIAL_HITS: u16 = 1 << 7;
const EXCITES: u16 = 1 << 8;

#[derive(Clone, Copy)]
struct Arrow {
    direction: Cell,
    is_excited: bool,
    is_special: bool,
}

fn arrow(state: u8) -> Option<Arrow> {
    let n = state.checked_sub(9).filter(|&n| n < 16)?;
    let direction = DIRECTIONS[usize::from(n % 4)];
    Some(Arrow { direction, is_excited: n & 4 != 0, is_special: n & 8 != 0 })
}

pub(super) fn compile(states: usize, budget: &mut Budget) -> Result<DecisionTree> {
    let order = [(0, 0)].into_iter().chain(DIRECTIONS).collect();
    Builder { states, order, budget }.fold(
        (0, 0),
        |&(centre, effects), cell, state| match cell {
            (0, 0) => (state, effects),
            _ => (centre, effects | effect(centre, cell, state)),
        },
        |&(centre, effects)| next_state(centre, effects, states > 29),
    )
}

/// What a neighbour on one side does to the centre.
fn effect(centre: u8, side: Cell, state: u8) -> u16 {
    let is_horizontal = side.1 == 0;
    let on_axis = |both: u16| both & if is_horizontal { 0b01_0101 } else { 0b10_1010 };
    let effects = match arrow(state) {
        Some(arrow) if arrow.direction != (-side.0, -side.1) => on_axis(POINTS_ELSEWHERE),
        Some(Arrow { is_special: true, is_excited: true, .. }) => SPECIAL_HITS | EXCITES,
        Some(Arrow { is_special: true, .. }) => 0,
        Some(Arrow { is_excited: true, .. }) => on_axis(ORDINARY_POINTS | ORDINARY_HITS) | EXCITES,
        Some(_) => on_axis(ORDINARY_POINTS) | QUIET_ORDINARY_POINTS,
        None if matches!((state, is_horizontal), (27 | 28 | 31, _) | (29, true) | (30, false)) => {
            EXCITES
        }
        None => 0,
    };
    let hits = ORDINARY_HITS | SPECIAL_HITS;
    match arrow(centre) {
        Some(arrow) if arrow.direction != side => effects & (hits | EXCITES),
        None if centre >= 25 => effects & !EXCITES,
        _ => effects & hits,
    }
}

fn next_state(centre: u8, effects: u16, has_crossings: bool) -> u8 {
    let any = |effect: u16| effects & effect != 0;
    if let Some(Arrow { is_special, is_excited, .. }) = arrow(centre) {
        let is_destroyed = any(if is_special { ORDINARY_HITS } else { SPECIAL_HITS });
        let quiet = centre - 4 * u8::from(is_excited);
        return if is_destroyed { 0 } else { quiet + 4 * u8::from(any(EXCITES)) };
    }
    if centre <= 8 {
        return match 2 * centre + u8::from(any(ORDINARY_HITS | SPECIAL_HITS)) {
            sensitized @ ..=8 => sensitized,
            built => [11, 12, 17, 18, 19, 20, 25, 9, 10][usize::from(built - 9)],
        };
    }
    if any(SPECIAL_HITS) {
        return 0;
    }
    let crossing = ORDINARY_POINTS | POINTS_ELSEWHERE;
    if has_crossings && effects & crossing == crossing {
        return [25, 29, 30, 31][usize::from(effects & ORDINARY_HITS)];
    }
    let centre = if centre > 28 { 25 } else { centre };
    let has_input = any(ORDINARY_POINTS) && !any(QUIET_ORDINARY_POINTS);
    if has_crossings && !has_input && !any(POINTS_ELSEWHERE) {
        return centre;
    }
    25 + 2 * u8::from(matches!(centre, 26 | 28)) + u8::from(has_input)
}

/// Ordinary arrows are blue and turn green when excited, and special ones red and turn purple.
pub(super) fn appearance() -> Appearance {
    let sensitized = ["", " 0", " 1", " 00", " 01", " 10", " 11", " 000"];
    let sensitized =
        (0..).zip(sensitized).map(|(n, bits)| (0xff3000 + n * 0x1c00, format!("sensitized{bits}")));
    let arrows = [
        (0x5858ff, "ordinary"),
        (0x28c828, "excited ordinary"),
        (0xe03838, "special"),
        (0xb840e0, "excited special"),
    ];
    let arrows = arrows.into_iter().flat_map(|(colour, kind)| {
        let ways = (0..).zip(["east", "north", "west", "south"]);
        ways.map(move |(n, way)| (colour + n * 0x0c00, format!("{kind} arrow, {way}")))
    });
    let confluent = [
        (0x00ff80, "confluent"),
        (0xff8040, "confluent, excited next"),
        (0xffff80, "confluent, excited"),
        (0x20d8d8, "confluent, excited now and next"),
        (0x18b0b0, "crossing, excited horizontally"),
        (0x189898, "crossing, excited vertically"),
        (0x188080, "crossing, excited both ways"),
    ];
    let confluent = confluent.map(|(colour, name)| (colour, name.to_owned()));
    let empty = [(0x303030, "empty".to_owned())];
    Appearance::of(empty.into_iter().chain(sensitized).chain(arrows).chain(confluent))
}
