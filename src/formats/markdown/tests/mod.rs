mod links;
mod lists;
mod paths;
mod ticks;

use std::path::Path;

use crate::config::Config;
use crate::formats::{Source, discover};
use crate::model::{Mention, Problem, Spec};
use crate::workspace::Tree;

const FOLDER: &str = ".kiro/specs/cart";

/// A project that is in memory alone. A name that starts with `/` is from the root, any other is in the spec's folder.
fn project(files: &[(&str, &str)]) -> (Tree, Source) {
    let path = |name: &str| name.strip_prefix('/').map_or_else(|| format!("{FOLDER}/{name}"), str::to_owned);
    let overlay = files.iter().map(|(name, text)| (path(name), Some(text.as_bytes().into()))).collect();
    let tree = Tree::with_overlay(Path::new("/nonexistent/shop"), overlay);
    let source = discover(&tree, &Config::load(&tree, None, &mut Vec::new()), None).read().remove(0);
    (tree, source)
}

fn load(files: &[(&str, &str)]) -> (Spec, Vec<Problem>) {
    let ((tree, source), mut problems) = (project(files), Vec::new());
    (source.load(&tree, &mut problems), problems)
}

fn joined(mentions: &[Mention]) -> String {
    mentions.iter().map(|mention| &*mention.text).collect::<Vec<_>>().join(" ")
}
