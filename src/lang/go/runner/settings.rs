//! Go's own settings file, which `go env -w` writes.
//!
//! Our `-exec` goes into a copy of it and not into the variable GOFLAGS, which Makefiles use as their own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use crate::lang::runner::Environment;

/// Holds the path of the user's file while GOENV names our copy.
const ORIGINAL_VARIABLE: &str = "AUTOSPEC_GO_SETTINGS";

pub fn add_exec(program: &Path, folder: &Path, env: &mut Environment) -> io::Result<()> {
    let Some(original) = user_file(&|name| env.get(name)) else { return Ok(()) };
    let text = fs::read_to_string(&original).unwrap_or_default();
    let flags = flags_in(&text);
    let program = program.to_string_lossy();
    if flags.contains("-exec") || program.contains([' ', '\t', '"', '\'']) {
        return Ok(());
    }
    // Of two lines for one name, Go takes the last.
    let copy = folder.join("settings");
    fs::write(&copy, format!("{text}\nGOFLAGS={flags} -exec={program}\n"))?;
    env.set_path("GOENV", &copy);
    env.set_path(ORIGINAL_VARIABLE, &original);
    Ok(())
}

/// Gives a child of the helper the user's own file again.
pub fn restore(command: &mut Command) {
    if let Some(original) = std::env::var_os(ORIGINAL_VARIABLE) {
        command.env("GOENV", original).env_remove(ORIGINAL_VARIABLE);
    }
}

/// The user's GOFLAGS, as the helper finds them.
pub fn default_flags() -> Vec<String> {
    let variable = |name: &str| std::env::var(name).ok();
    let from_file = || Some(flags_in(&fs::read_to_string(user_file(&variable)?).ok()?).to_owned());
    let flags = variable("GOFLAGS").filter(|flags| !flags.is_empty()).or_else(from_file);
    flags.and_then(|flags| shlex::split(&flags)).unwrap_or_default()
}

fn flags_in(settings: &str) -> &str {
    settings.lines().rev().find_map(|line| line.strip_prefix("GOFLAGS=")).unwrap_or_default()
}

fn user_file(variable: &dyn Fn(&str) -> Option<String>) -> Option<PathBuf> {
    let path = |name: &str| variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = || {
        if cfg!(target_os = "macos") {
            Some(path("HOME")?.join("Library/Application Support"))
        } else {
            path("XDG_CONFIG_HOME").or_else(|| Some(path("HOME")?.join(".config")))
        }
    };
    let file = path(ORIGINAL_VARIABLE).or_else(|| path("GOENV")).or_else(|| Some(folder()?.join("go/env")))?;
    (file != Path::new("off")).then_some(file)
}
