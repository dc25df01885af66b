//! Figures read from the reports of other tools.

pub use super::lang::inline_tests;

mod by_name;
pub mod coverage;
pub mod test_report;
mod xml;
