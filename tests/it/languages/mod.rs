//! What each language gets: results by name, lines and mutants.

mod go;
mod java;
mod js;
mod python;
mod rust;
