//! A folder for each language, behind one registry.

mod go;
mod js;
mod python;
pub mod runner;
mod rust;

pub use crate::measure::is_source;
pub use crate::toolchains::is_test_file;
use runner::TestRunner;

pub fn runners() -> impl Iterator<Item = &'static dyn TestRunner> {
    let all: [&dyn TestRunner; 4] =
        [&go::runner::Runner, &rust::runner::Runner, &python::runner::Runner, &js::runner::Runner];
    all.into_iter()
}
