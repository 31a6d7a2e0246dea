//! The smallest square that the store holds.

/// 32 bytes, which only a [`Layout`](crate::layout::Layout) and the kernel can read as cells.
///
/// In every layout, the leaf whose bytes are all zero is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Leaf([u64; 4]);

impl Leaf {
    pub const EMPTY: Self = Self([0; 4]);

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }
}
