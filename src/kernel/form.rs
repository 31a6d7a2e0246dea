//! The forms of the kernel, one for each set of vector instructions, and the choice among them.

use super::circuit::{Task, VectorTask};
use super::counting::Life;
use super::program::Program;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512, permute::Permute, shuffle::Shuffle, ternary::TernaryLife};
use super::{diagram::Diagram, portable::Portable};
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use super::{neon, permute::Permute};
use crate::error::{Error, Result, quoted};
use crate::rule::Rule;
use std::ffi::OsStr;

/// The best comes first.
pub(super) const NAMES: [&str; 4] = ["avx512", "avx2", "neon", "portable"];

#[derive(Clone, Debug)]
pub(super) enum Form {
    #[cfg(target_arch = "x86_64")]
    Avx512(Program<avx512::Avx512, TernaryLife, Permute>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Program<avx2::Avx2, Life, Shuffle>),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(Program<neon::Neon, Life, Permute>),
    Portable(Program<Portable, Life, Diagram>),
}

macro_rules! with_program {
    ($form:expr, |$program:ident| $work:expr) => {
        match $form {
            #[cfg(target_arch = "x86_64")]
            Form::Avx2($program) => $work,
            #[cfg(target_arch = "x86_64")]
            Form::Avx512($program) => $work,
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Form::Neon($program) => $work,
            Form::Portable($program) => $work,
        }
    };
}

impl Form {
    /// `None` unless this CPU has a form of that name.
    pub fn named(name: &str, rule: &Rule) -> Option<Self> {
        Some(match name {
            #[cfg(target_arch = "x86_64")]
            "avx2" => Self::Avx2(Program::new(avx2::Cpu::detect()?, rule)),
            #[cfg(target_arch = "x86_64")]
            "avx512" => Self::Avx512(Program::new(avx512::Cpu::detect()?, rule)),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            "neon" => Self::Neon(Program::new(neon::Cpu::detect()?, rule)),
            "portable" => Self::Portable(Program::new((), rule)),
            _ => return None,
        })
    }

    /// The form that `wanted` names, or the best if it is empty.
    pub fn choose(wanted: &OsStr, rule: &Rule) -> Result<Self> {
        let mut allowed = NAMES.into_iter().filter(|&name| wanted.is_empty() || wanted == name);
        allowed.find_map(|name| Self::named(name, rule)).ok_or_else(|| {
            let fault = if NAMES.iter().any(|&name| wanted == name) {
                "which this CPU cannot run"
            } else {
                "which is not a kernel"
            };
            let usable: Vec<_> =
                NAMES.into_iter().filter(|name| Self::named(name, rule).is_some()).collect();
            let (wanted, usable) = (quoted(wanted.as_encoded_bytes()), usable.join(" or "));
            Error::invalid(format!("FARLIFE_KERNEL is {wanted}, {fault}; use {usable}"))
        })
    }

    pub fn name(&self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(_) => "neon",
            Self::Portable(_) => "portable",
        }
    }

    #[inline]
    pub fn run<T: Task>(&self, task: T) -> T::Output {
        with_program!(self, |program| program.run(task))
    }

    #[inline]
    pub fn enable<T: VectorTask>(&self, task: T) -> T::Output {
        with_program!(self, |program| program.enable(task))
    }
}
