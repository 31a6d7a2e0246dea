//! Golly's macrocell format: the quadtree itself, one node a line.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// The level of the 8×8 squares that are written as pictures.
const PICTURE_LEVEL: crate::geometry::Level = 3;
