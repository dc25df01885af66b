//! Python.

pub mod mutants;
pub mod runner;
