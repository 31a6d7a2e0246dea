//! Bounded grids, and how their edges are joined.

use crate::error::{Error, Result, quoted};
use crate::geometry::{Axis, Cell, Rect};
use num_bigint::BigInt;
use std::{fmt, ops::Range};

const MAX_SIDE: i64 = 2_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    Plane,
    /// Crossing the top or bottom moves a cell by `shift.0`; crossing a side, by `shift.1`.
    Torus {
        shift: Cell,
    },
    /// `twisted` names the coordinate that is reversed.
    Klein {
        twisted: Axis,
        shift: i64,
    },
    Cross,
    Sphere,
}

impl Topology {
    pub const TORUS: Self = Self::Torus { shift: (0, 0) };
}

/// A side of 0 is infinite; at least one side is finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub topology: Topology,
    pub width: i64,
    pub height: i64,
}

/// One side as written: `30`, `30*`, `30+2`.
#[derive(Clone, Copy)]
struct Side {
    length: i64,
    starred: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let starred = length.ends_with('*');
        let length = length
            .strip_suffix('*')
            .unwrap_or(length)
            .parse()
            .ok()
            .filter(|&length| length <= MAX_SIDE);
        let length = length.ok_or("a side is a whole number up to 2000000000")?;
        let shift: i64 = if shift.is_empty() {
            0
        } else {
            shift.parse().map_err(|_| "a shift is a whole number")?
        };
        if length == 0 && shift != 0 {
            return Err("an infinite side cannot be shifted");
        }
        Ok(Self { length, starred, shift: shift % length.max(1) })
    }
}

impl Grid {
    /// A plane or a plain torus; `None` if both sides are 0.
    pub fn new(
        topology: Topology,
        width: impl Into<BigInt>,
        height: impl Into<BigInt>,
    ) -> Result<Option<Self>> {
        let side = |length: BigInt| {
            i64::try_from(&length).ok().filter(|length| (0..=MAX_SIDE).contains(length)).ok_or_else(
                || {
                    Error::invalid(format!(
                        "a side of a grid is a whole number up to {MAX_SIDE}, not {length}"
                    ))
                },
            )
        };
        Ok(Self { topology, width: side(width.into())?, height: side(height.into())? }.if_bounded())
    }

    fn if_bounded(self) -> Option<Self> {
        (self.width > 0 || self.height > 0).then_some(self)
    }

    /// Reads what follows the colon; `None` is the unbounded plane.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        Self::from_suffix(&text.to_ascii_uppercase()).map_err(|cause| {
            Error::invalid(format!(
                "cannot read the grid {}: {cause} (a grid looks like :T30,20)",
                quoted(text)
            ))
        })
    }

    fn from_suffix(text: &str) -> Result<Option<Self>, &'static str> {
        // As in Golly, a grid with no size is no grid.
        let text = text.strip_suffix(',').unwrap_or(text);
        if matches!(text, "" | "P" | "T" | "K" | "C" | "S") {
            return Ok(None);
        }
        let (letter, sides) = text.split_at_checked(1).ok_or("it starts with P, T, K, C or S")?;
        let (across, down) = match sides.split_once(',') {
            Some(_) if letter == "S" => return Err("a sphere has one size"),
            Some(("", down)) => (Side::parse("0")?, Side::parse(down)?),
            Some((across, down)) => (Side::parse(across)?, Side::parse(down)?),
            None => {
                Side::parse(sides).map(|side| (side, Side { starred: false, shift: 0, ..side }))?
            }
        };
        let finite = across.length > 0 && down.length > 0;
        let shifted = across.shift != 0 || down.shift != 0;
        let topology = match letter {
            _ if across.shift != 0 && down.shift != 0 => {
                return Err("only one side can be shifted");
            }
            "P" | "T" | "C" | "S" if across.starred || down.starred => {
                return Err("only a Klein bottle takes a star");
            }
            "P" | "C" | "S" if shifted => {
                return Err("only a torus or a Klein bottle can be shifted");
            }
            "K" | "C" | "S" if !finite => return Err("both sides must be finite"),
            "T" if shifted && !finite => return Err("a tube cannot be shifted"),
            "P" => Topology::Plane,
            "T" => Topology::Torus { shift: (across.shift, down.shift) },
            "K" => Self::klein(across, down)?,
            "C" => Topology::Cross,
            "S" => Topology::Sphere,
            _ => return Err("it starts with P, T, K, C or S"),
        };
        Ok(Self { topology, width: across.length, height: down.length }.if_bounded())
    }

    fn klein(across: Side, down: Side) -> Result<Topology, &'static str> {
        let (twisted, side, other) =
            if across.starred { (Axis::X, across, down) } else { (Axis::Y, down, across) };
        if other.starred || other.shift != 0 {
            return Err("one side takes the star, and only that side can be shifted");
        }
        Ok(Topology::Klein { twisted, shift: i64::from(side.shift != 0 && side.length % 2 == 0) })
    }

    /// The coordinates on the grid along one axis.
    pub fn span(&self, axis: Axis) -> Range<i64> {
        match if axis == Axis::X { self.width } else { self.height } {
            0 => i64::MIN..i64::MAX,
            length => -(length / 2)..length - length / 2,
        }
    }

    pub fn holds(&self, cell: Cell) -> bool {
        self.meets(cell, 1)
    }

    /// Whether a cell of the grid is no more than `distance` away.
    pub fn is_within(&self, distance: i64, (x, y): Cell) -> bool {
        self.meets((x - distance, y - distance), 2 * distance + 1)
    }

    /// Whether the square with this corner and side has a cell on the grid.
    pub fn meets(&self, (x, y): Cell, side: i64) -> bool {
        [(Axis::X, x), (Axis::Y, y)]
            .into_iter()
            .all(|(axis, at)| at < self.span(axis).end && at + (side - 1) >= self.span(axis).start)
    }

    /// `rect` with each axis on which the grid is finite replaced by the grid's own span.
    pub fn spanning(&self, rect: &Rect) -> Rect {
        let mut rect = rect.clone();
        let (across, down) = (self.span(Axis::X), self.span(Axis::Y));
        if self.width > 0 {
            (rect.min_x, rect.max_x) = (across.start.into(), (across.end - 1).into());
        }
        if self.height > 0 {
            (rect.min_y, rect.max_y) = (down.start.into(), (down.end - 1).into());
        }
        rect
    }

    pub fn covers(&self, rect: &Rect) -> bool {
        let area = self.spanning(rect);
        area.union(rect) == area
    }

    /// Whether crossing an edge turns or mirrors what crosses it.
    pub fn is_twisted(&self) -> bool {
        !matches!(self.topology, Topology::Plane | Topology::Torus { .. })
    }

    /// The cell of the grid that appears at a position near it, if one does.
    pub fn locate(&self, (x, y): Cell) -> Option<Cell> {
        let Self { topology, width, height } = *self;
        let (mut u, mut v) = (x + width / 2, y + height / 2);
        loop {
            // Which way each coordinate is off the grid: -1, 0 or 1.
            let off = |at: i64, length: i64| {
                i64::from(length > 0) * (i64::from(at >= length) - i64::from(at < 0))
            };
            let (across, down) = (off(u, width), off(v, height));
            let (wrapped_u, wrapped_v) = (u - across * width, v - down * height);
            (u, v) = match (topology, across, down) {
                (_, 0, 0) => return Some((u - width / 2, v - height / 2)),
                (Topology::Plane, ..) => return None,
                (Topology::Torus { shift }, _, 0) => (wrapped_u, v + across * shift.1),
                (Topology::Torus { shift }, ..) => (u + down * shift.0, wrapped_v),
                (Topology::Klein { twisted: Axis::Y, shift }, _, 0) => {
                    (wrapped_u, height - 1 - shift - v)
                }
                (Topology::Klein { twisted: Axis::Y, .. }, ..) => (u, wrapped_v),
                (Topology::Klein { .. }, _, 0) => (wrapped_u, v),
                (Topology::Klein { shift, .. }, ..) => (width - 1 - shift - u, wrapped_v),
                (Topology::Cross, _, 0) => (wrapped_u, height - 1 - v),
                (Topology::Cross, ..) => (width - 1 - u, wrapped_v),
                (Topology::Sphere, _, -1) => (-1 - v, u),
                (Topology::Sphere, _, 1) => (2 * width - 1 - v, u),
                (Topology::Sphere, -1, _) => (v, -1 - u),
                (Topology::Sphere, ..) => (v, 2 * width - 1 - u),
            };
        }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, .. } = self;
        let signed = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        match self.topology {
            Topology::Plane => write!(out, "P{width},{height}"),
            Topology::Torus { shift } => {
                write!(out, "T{width}{},{height}{}", signed(shift.0), signed(shift.1))
            }
            Topology::Klein { twisted: Axis::X, shift } => {
                write!(out, "K{width}*{},{height}", signed(shift))
            }
            Topology::Klein { shift, .. } => write!(out, "K{width},{height}*{}", signed(shift)),
            Topology::Cross => write!(out, "C{width},{height}"),
            Topology::Sphere => write!(out, "S{width}"),
        }
    }
}
