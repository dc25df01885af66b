//! What each language gets: results by name, lines and mutants.

mod go;
mod js;
mod python;
mod rust;
