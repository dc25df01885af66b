//! Rust.

pub mod mutants;
pub mod runner;
