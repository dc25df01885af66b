//! Figures read from the reports of other tools.

mod by_name;
pub mod coverage;
pub mod test_report;
mod xml;
