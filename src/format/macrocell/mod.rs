//! Golly's macrocell format: the quadtree itself, one node a line.

mod nodes;
mod read;
mod timeline;
mod write;

pub(super) use read::read;
pub(super) use write::write;
