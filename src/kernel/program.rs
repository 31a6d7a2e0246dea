//! The cheapest circuit for a rule.

use super::circuit::{Task, VectorTask};
use super::counting::Totalistic;
use super::general::{General, Transition};
use super::interleaved::{Interleaved, RowCircuit};
use super::isotropic::Isotropic;
use super::vector::Vector;
use crate::rule::{Counts, Rule, Table};

/// A rule compiled for the vector `V`, which runs Life as `L` and any table as `T`.
#[derive(Clone, Debug)]
pub(super) struct Program<V: Vector, L, T> {
    cpu: V::Cpu,
    circuit: AnyCircuit<L, T>,
}

#[derive(Clone, Debug)]
enum AnyCircuit<L, T> {
    Life(Interleaved<L>),
    Totalistic(Interleaved<Totalistic>),
    Isotropic(Box<General<Isotropic>>),
    General(Box<General<T>>),
}

impl<V: Vector, L: RowCircuit<V> + Default, T: Transition<V>> Program<V, L, T> {
    pub fn new(cpu: V::Cpu, rule: &Rule) -> Self {
        let suits_isotropic = |table: &Table| {
            let operations = <Isotropic as Transition<V>>::operations(table);
            operations.is_some() && operations < T::operations(table)
        };
        let circuit = match rule.tables().map(|table| table.counts()) {
            [Some(Counts::LIFE), Some(Counts::LIFE)] => AnyCircuit::Life(Interleaved(L::default())),
            [Some(even), Some(odd)] => {
                AnyCircuit::Totalistic(Interleaved(Totalistic::new([even, odd])))
            }
            _ if rule.tables().iter().all(suits_isotropic) => {
                AnyCircuit::Isotropic(Box::new(General::new::<V>(rule)))
            }
            _ => AnyCircuit::General(Box::new(General::new(rule))),
        };
        Self { cpu, circuit }
    }

    #[inline]
    pub fn enable<W: VectorTask>(&self, task: W) -> W::Output {
        V::enable(
            self.cpu,
            #[inline(always)]
            || task.run::<V>(self.cpu),
        )
    }

    #[inline]
    pub fn run<W: Task>(&self, task: W) -> W::Output {
        macro_rules! run {
            ($circuit:expr) => {
                V::enable(
                    self.cpu,
                    #[inline(always)]
                    || task.run::<V>(self.cpu, $circuit),
                )
            };
        }
        match &self.circuit {
            AnyCircuit::Life(circuit) => run!(circuit),
            AnyCircuit::Totalistic(circuit) => run!(circuit),
            AnyCircuit::Isotropic(circuit) => run!(&**circuit),
            AnyCircuit::General(circuit) => run!(&**circuit),
        }
    }
}
