//! From the words that look like paths to the files that they mean.

use std::collections::HashSet;

use super::guess::{Guess, guesses};
use crate::formats::{Source, file_name};
use crate::model::pattern::{Pattern, normalize};
use crate::workspace::{Fit, Tree};

pub fn named_in(prose: &[String], tree: &Tree, source: &Source) -> Vec<String> {
    let root = format!("{}/", tree.root.display());
    let from_root = |line: &String| line.replace(&format!(" {root}"), " ./").replace(&format!("`{root}"), "`./");
    let guesses: Vec<Guess> = prose.iter().flat_map(|line| guesses(&from_root(line))).collect();
    // "Create `cart.py` in `src/cart.py`" names one file.
    let placed: HashSet<&str> =
        guesses.iter().filter(|guess| guess.sure).filter_map(|guess| Some(guess.text.rsplit_once('/')?.1)).collect();
    let distinct = guesses.iter().filter(|guess| !placed.contains(&*guess.text));
    distinct.filter_map(|guess| resolve(guess, tree, source)).collect()
}

/// From the tool's folder or the root, else from the spec's folder, else wherever one file fits. When several fit, it means none.
fn resolve(guess: &Guess, tree: &Tree, source: &Source) -> Option<String> {
    let written = &*guess.text;
    let is_route = written.starts_with('/') && !written.ends_with('/') && !file_name(written).contains('.');
    let from_root = normalize(written.trim_start_matches('/')).filter(|path| path != "." && !is_route);
    let beside = || normalize(&source.beside(written)).filter(|path| path != "." && !is_route);
    let in_member = from_root.as_ref().filter(|_| source.home != ".").and_then(|path| source.at_home(tree, path));
    if in_member.is_some() {
        return in_member;
    }
    if let Some(found) =
        from_root.clone().filter(|path| tree.has(path)).or_else(|| beside().filter(|path| tree.has(path)))
    {
        return Some(found);
    }
    let path = from_root.filter(|_| guess.may_be_anywhere())?;
    let pattern = Pattern::new(&path);
    // Brackets are more often a dynamic route's folder than a glob.
    let is_glob = pattern.is_glob() && path.contains(['*', '{']);
    let anchor = if is_glob { pattern.base() } else { &path };
    if is_glob && tree.has(anchor) {
        return guess.sure.then_some(path);
    }
    match source.endings.ending_in(anchor) {
        Fit::Nothing => guess.sure.then_some(path),
        Fit::One(found) => Some(format!("{found}{}", &path[anchor.len()..])),
        Fit::Several => None,
    }
}
