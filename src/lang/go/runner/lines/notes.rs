//! Reads what the probes and hooks of the test binaries left.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::lang::go::runner::stream::top_level;

/// An import path, and a top-level test.
pub type PackageTest = (String, String);

/// The marks that were made while just these tests were running.
pub type MarksByTests = BTreeMap<BTreeSet<PackageTest>, BTreeSet<usize>>;

pub fn read(folder: &Path) -> MarksByTests {
    let mut marks = MarksByTests::new();
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for shared in files.filter(|file| file.extension().is_some_and(|it| it == "marks")) {
        let notes = fs::read_to_string(shared.with_extension("notes")).unwrap_or_default();
        let mut running: Vec<PackageTest> = Vec::new();
        for note in notes.lines() {
            let [change, package, name, made] = note.split('\t').collect::<Vec<_>>()[..] else { continue };
            let made = made.split(' ').filter_map(|mark| mark.parse::<usize>().ok());
            marks.entry(running.iter().cloned().collect()).or_default().extend(made);
            let test = (package.to_owned(), top_level(name).to_owned());
            if change == "+" {
                running.push(test);
            } else if let Some(at) = running.iter().position(|other| *other == test) {
                running.swap_remove(at);
            }
        }
        // After the last test, or in one that crashed.
        let left = fs::read(&shared).unwrap_or_default();
        marks.entry(running.into_iter().collect()).or_default().extend(memchr::memchr_iter(1, &left));
    }
    marks
}
