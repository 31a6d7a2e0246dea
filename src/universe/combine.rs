//! The four set operations.

use super::Universe;
use crate::engine::Control;
use crate::error::{Error, Result, quoted};
use crate::store::{Full, Store};
use crate::tree::{SetOperation, Tree};
use std::ops::{BitAnd, BitOr, BitXor, Sub};
use std::str::FromStr;
use std::{fmt, sync::Arc};

/// A way to make one pattern of two. Each has an operator on `&Universe`, which gives a [`Result`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Combination {
    /// `|`: the cells that are alive in either. Where both are, the second gives the state.
    Union,
    /// `&`: the cells that are alive in both, in the states of the first.
    Intersection,
    /// `-`: the cells of the first that are dead in the second.
    Difference,
    /// `^`: the cells that are alive in exactly one, in their own states.
    Xor,
}

impl Combination {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Union, Self::Intersection, Self::Difference, Self::Xor];

    fn name(self) -> &'static str {
        match self {
            Self::Union => "union",
            Self::Intersection => "intersection",
            Self::Difference => "difference",
            Self::Xor => "xor",
        }
    }

    fn of(self, store: &mut Store, a: Tree, b: Tree) -> Result<Tree, Full> {
        use SetOperation::{Difference, Union};
        let mut apply = |a: Tree, how, b| a.combined(store, how, b);
        match self {
            Self::Union => apply(a, Union, b),
            Self::Difference => apply(a, Difference, b),
            Self::Intersection => {
                let only_a = apply(a, Difference, b)?;
                apply(a, Difference, only_a)
            }
            Self::Xor => {
                let (only_a, only_b) = (apply(a, Difference, b)?, apply(b, Difference, a)?);
                apply(only_a, Union, only_b)
            }
        }
    }
}

/// The variant's name in lower case.
impl fmt::Display for Combination {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// Reads the name that is displayed, in either case.
impl FromStr for Combination {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = Self::ALL.iter().find(|how| how.name().eq_ignore_ascii_case(text.trim()));
        known.copied().ok_or_else(|| {
            Error::invalid(format!(
                "{} is not union, intersection, difference or xor",
                quoted(text)
            ))
        })
    }
}

impl Universe {
    /// A new pattern from these cells and those of `other`, in time that follows their trees.
    ///
    /// It has this one's rule and cache, no name or comments, and generation 0, or 1 if a blinking
    /// background is alive.
    ///
    /// ```
    /// use farlife::{Combination, Control, Universe};
    ///
    /// let row = Universe::parse("3o!")?;
    /// let cross = row.combined(Combination::Union, &row.advanced(1)?, &mut Control::new())?;
    /// assert_eq!((&cross - &row)?.to_cells()?, [(1, -1), (1, 1)]);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the rules differ, grids aside, or their backgrounds are out of step; if a cell would lie
    /// off this one's grid; if the result does not fit in memory; or if `control` stops it.
    pub fn combined(&self, how: Combination, other: &Self, control: &mut Control) -> Result<Self> {
        self.check_combines_with(other, ["the first pattern", "the second"])?;
        let second = other.root_beside(self)?;
        let combined = self.derive(control, |run, first| {
            run.walk(|store, _| how.of(store, first.tree(), second.tree()))
        });
        Ok(combined?.into_new_pattern())
    }

    pub(crate) fn check_combines_with(&self, other: &Self, whose: [&str; 2]) -> Result<()> {
        self.rule().check_same(other.rule(), whose)?;
        if self.has_live_background() != other.has_live_background() {
            let ([first, second], rule) = (whose, self.rule());
            return Err(Error::invalid(format!(
                "the background of {rule} blinks, so {first} and {second} must both be at even generations or both at odd ones"
            )));
        }
        Ok(())
    }

    /// Starts the count of generations again, and drops the notes. It must not have run since it was derived.
    pub(super) fn into_new_pattern(mut self) -> Self {
        self.evolution.generation = u8::from(self.has_live_background()).into();
        Self { origin: Arc::default(), ..self }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $how:ident),*) => {$(
        #[doc = concat!("[`Combination::", stringify!($how), "`], by [`Universe::combined`].")]
        impl $operator for &Universe {
            type Output = Result<Universe>;

            fn $method(self, other: Self) -> Self::Output {
                self.combined(Combination::$how, other, &mut Control::new())
            }
        }
    )*};
}

operators!(BitOr bitor Union, BitAnd bitand Intersection, Sub sub Difference, BitXor bitxor Xor);
