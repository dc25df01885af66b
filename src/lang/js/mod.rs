//! JavaScript.

pub mod mutants;
pub mod runner;
