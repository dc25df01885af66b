//! The part of a Makefile, a manifest or a script that a command calls.

use std::collections::BTreeSet;

use super::{JUSTFILES, MAKEFILES, ManifestScripts, Recipes, all, file_name, toolings};
use crate::lang::shell::{self, mentions};
use crate::model::Command;
use crate::model::pattern::normalize;

#[derive(Clone, Copy)]
pub enum CalledPart {
    Recipes,
    Scripts(ManifestScripts),
    Whole,
}

/// The files, from the root, that a command runs itself or hands to an interpreter.
pub fn scripts_of(command: &Command) -> Vec<String> {
    let is_interpreter = |word: &str| all(|tooling| tooling.interpreters).any(|name| *name == file_name(word));
    let is_script = |word: &String| !word.starts_with('-') && !word.contains('=') && !is_interpreter(word);
    let commands = shell::commands(&command.line).unwrap_or_default();
    let scripts = commands.into_iter().filter_map(|words| words.into_iter().find(is_script));
    scripts.filter_map(|script| normalize(&format!("{}/{script}", command.cwd))).collect()
}

impl CalledPart {
    /// The files that a word of a command may call on.
    pub fn behind(word: &str) -> Vec<(&str, Self)> {
        let is_program = word.contains('/') && word.rsplit('/').next().is_some_and(|name| !name.contains('.'));
        let is_script = all(|tooling| tooling.script_endings).any(|ending| word.ends_with(ending));
        let mut manifests = toolings().filter_map(|tooling| tooling.manifest_scripts);
        if let Some(scripts) = manifests.find(|scripts| scripts.programs.contains(&word)) {
            return vec![(scripts.file, Self::Scripts(scripts))];
        }
        match word {
            "make" | "MAKE" => MAKEFILES.map(|name| (name, Self::Recipes)).into(),
            "just" => JUSTFILES.map(|name| (name, Self::Recipes)).into(),
            _ if word.ends_with(".mk") => vec![(word, Self::Recipes)],
            _ if is_program || is_script => vec![(word, Self::Whole)],
            _ => Vec::new(),
        }
    }

    /// `reached` are the words that `command` has led to so far.
    pub fn called(self, text: &str, command: &str, reached: &BTreeSet<String>) -> String {
        let start = reached.iter().map(String::as_str);
        match self {
            Self::Whole => text.to_owned(),
            Self::Recipes => {
                let runs_first = mentions(command).filter(|word| !word.starts_with('-')).count() == 1;
                let includes = text.lines().filter(|line| line.trim_start_matches('-').starts_with("include "));
                let always = [".IGNORE", "SHELL", ".SHELLFLAGS", ".DEFAULT_GOAL", "export", "MAKEFLAGS"];
                Recipes::parse(text).called(start.chain(always), runs_first) + &includes.collect::<Vec<_>>().join("\n")
            }
            Self::Scripts(scripts) => Recipes::parse(&(scripts.as_recipes)(text)).called(start, false),
        }
    }
}
