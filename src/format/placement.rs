//! Puts the cells that were read on their grid.

use super::reader::Reader;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::rule::{Grid, Rule, Topology};
use crate::tree::Tree;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// Where MCell puts the corner of a pattern with these `bounds`.
pub(super) fn corner_on_board((width, height): (i64, i64), bounds: &Rect) -> Point {
    let centring =
        |side: i64, used: BigUint| (side + 1 - BigInt::from(used)).div_floor(&2.into()) - side / 2;
    Point { x: centring(width, bounds.width()), y: centring(height, bounds.height()) }
}

pub(super) fn centre_on_board(reader: &mut Reader, tree: Tree) -> Result<Tree> {
    let Some(size) = reader.board_size else { return Ok(tree) };
    let Some(bounds) = reader.cells.bounding_box(tree) else { return Ok(tree) };
    reader.cells.shifted(tree, &corner_on_board(size, &bounds))
}

fn area(&Grid { width, height, .. }: &Grid) -> Option<Rect> {
    Rect::new(-(width / 2), -(height / 2), width, height)
}

/// Makes the board a torus: that of the file's own grid if it has one, or else the frame.
pub(super) fn wrap(reader: &mut Reader, rule: Rule, tree: Tree) -> Result<(Rule, Tree)> {
    if let Some(grid) = reader.rules.own_grid() {
        if matches!(grid.topology, Topology::Torus { .. }) {
            return Ok((rule.try_on_grid(Some(grid))?, tree));
        }
        reader.frame = area(&grid);
    }
    let no_size = "only a picture or an RLE file has a size to wrap at; give a rule such as B3/S23:T50,30 instead";
    let frame = reader.frame.take().ok_or_else(|| Error::invalid(no_size))?;
    let torus = Grid::new(Topology::TORUS, frame.width(), frame.height())?;
    let board = torus.as_ref().and_then(area).expect("a frame has two sides");
    let tree = reader.cells.shifted(tree, &board.corner().minus(&frame.corner()))?;
    let rule = rule.try_on_grid(torus)?;
    if let Some(grid) = rule.grid().filter(|&&grid| Some(grid) != torus) {
        reader.warn(format!(
            "the torus was enlarged to :{grid}, since no side may be under twice the rule's range"
        ));
    }
    Ok((rule, tree))
}

/// Refuses cells outside the grid, unless `may_centre` and that brings them in.
pub(super) fn fit_grid(
    reader: &mut Reader,
    rule: &Rule,
    tree: Tree,
    may_centre: bool,
) -> Result<Tree> {
    let Some(&grid) = rule.grid() else { return Ok(tree) };
    let Some(bounds) = reader.cells.bounding_box(tree).filter(|bounds| !grid.covers(bounds)) else {
        return Ok(tree);
    };
    let shift = reader
        .frame
        .iter()
        .chain([&bounds])
        .map(centring)
        .find(|shift| grid.covers(&bounds.moved(shift)));
    let remedy = match shift {
        Some(shift) if may_centre => {
            reader.warn(format!("the pattern was centred, to lie on the grid :{grid}"));
            return reader.cells.shifted(tree, &shift);
        }
        Some(_) => format!("to centre them on it, give its rule: `--rule {rule}`"),
        None => format!(
            "to load them, give a rule with a larger grid or with none: `--rule {}`",
            rule.to_string().split(':').next().unwrap_or_default()
        ),
    };
    let (width, height) = (bounds.width(), bounds.height());
    Err(Error::invalid(format!(
        "the live cells ({width} by {height}) do not all lie on the grid :{grid}; {remedy}"
    )))
}

/// The move that puts the middle of `rect` at the origin.
fn centring(rect: &Rect) -> Point {
    let to_centre = |min: &BigInt, side: BigUint| -BigInt::from(side).div_floor(&2.into()) - min;
    Point { x: to_centre(rect.min_x(), rect.width()), y: to_centre(rect.min_y(), rect.height()) }
}
