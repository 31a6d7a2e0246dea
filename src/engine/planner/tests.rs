//! The planner on recorded costs.
