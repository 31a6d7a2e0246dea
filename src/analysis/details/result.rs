//! The figures of a pattern.

use crate::error::ErrorKind;
use crate::rule::Rule;
use num_bigint::BigUint;

/// The result of [`Universe::details`](crate::Universe::details). Each field is set where it applies.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Details {
    /// The *mod*: the fewest generations after which the pattern is back, perhaps turned or reflected.
    pub modulus: Option<BigUint>,
    /// The mean number of cells that change state in a generation.
    pub heat: Option<f64>,
    /// The rotor's share of the rotor and the stator together, from 0 to 1.
    pub volatility: Option<f64>,
    /// The cells that change state at some time, of a pattern that repeats in place.
    pub rotor: Option<BigUint>,
    /// Its live cells that never do.
    pub stator: Option<BigUint>,
    /// The least population in a period.
    pub min_population: Option<BigUint>,
    /// The greatest population in a period, or up to the lifespan.
    pub max_population: Option<BigUint>,
    /// The first generation that has it, of a pattern that settles or dies.
    pub max_population_at: Option<BigUint>,
    /// The population at the lifespan.
    pub final_population: Option<BigUint>,
    /// The outer-totalistic rules under which it goes through the same phases.
    pub rule_range: Option<RuleRange>,
    /// The isotropic rules under which it does.
    pub isotropic_rule_range: Option<RuleRange>,
    /// What ran out before every figure was found: [`ErrorKind::TimedOut`] or [`ErrorKind::Memory`].
    /// The figures that are given are exact all the same.
    pub stopped_by: Option<ErrorKind>,
    /// Which figures were left out, and why.
    pub notes: Vec<String>,
}

/// The rules that have every birth and survival condition of one rule, and only conditions of another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleRange {
    /// The rule with only the conditions that the pattern needs.
    pub min: Rule,
    /// The rule with all that it can bear, which never include B0.
    pub max: Rule,
}
