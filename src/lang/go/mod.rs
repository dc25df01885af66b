//! Go.

pub mod mutants;
pub mod runner;
