//! Puts the cells that were read on their grid.

use super::reader::Reader;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::rule::{Grid, Rule, Topology};
use crate::tree::Tree;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// Makes the board a torus: that of the file's `own` rule if it has a grid, or else the frame.
pub(super) fn wrap(reader: &mut Reader, tree: Tree, own: &Rule) -> Result<Tree> {
    if let Some(&grid) = own.grid() {
        if matches!(grid.topology, Topology::Torus { .. }) {
            reader.rule = reader.rule.clone().on_grid(Some(grid));
            return Ok(tree);
        }
        reader.frame = own.grid_area();
    }
    let no_size = "only a picture or an RLE file has a size to wrap at; give a rule such as B3/S23:T50,30 instead";
    let frame = reader.frame.take().ok_or_else(|| Error::invalid(no_size))?;
    let torus = Grid::new(Topology::TORUS, frame.width(), frame.height())?;
    reader.rule = reader.rule.clone().on_grid(torus);
    let area = reader.rule.grid_area().expect("a frame has two sides");
    reader.cells.shifted(tree, &area.corner().minus(&frame.corner()))
}

/// Refuses cells outside the grid, unless `may_centre` and that brings them in.
pub(super) fn fit_grid(reader: &mut Reader, tree: Tree, may_centre: bool) -> Result<Tree> {
    let Some(&grid) = reader.rule.grid() else { return Ok(tree) };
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
        Some(_) => format!("to centre them on it, give its rule: `--rule {}`", reader.rule),
        None => format!(
            "to load them, give a rule with a larger grid or with none: `--rule {}`",
            reader.rule.clone().on_grid(None)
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
