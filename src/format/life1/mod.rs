//! Life 1.05 (blocks of pictures), Life 1.06 (a list of coordinates), and the Xlife files that they
//! come from. Golly lets them mix.

mod read;
mod write;

pub(super) use read::{is_pair, read};
pub(super) use write::write;
