//! Gets our `sitecustomize`, and with it the package `_autospec`, into every Python that a command starts.

use std::io;
use std::sync::LazyLock;

use regex::Regex;

use crate::lang::runner::{Environment, install};

macro_rules! site_files {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!(concat!("site/", $path)))),*] };
}

const FILES: &[(&str, &str)] = &site_files![
    "sitecustomize.py",
    "_autospec/__init__.py",
    "_autospec/compiled.py",
    "_autospec/events.py",
    "_autospec/failures.py",
    "_autospec/installed.py",
    "_autospec/lines.py",
    "_autospec/pytest_mutants.py",
    "_autospec/pytest_runner.py",
    "_autospec/scratch_copy.py",
    "_autospec/session.py",
    "_autospec/statements.py",
    "_autospec/swap.py",
    "_autospec/trials.py",
    "_autospec/unittest_mutants.py",
    "_autospec/unittest_runner.py",
    "_autospec/whole_files.py",
];
const WRAPPER: &str = include_str!("wrapper.sh");
const WRAPPED: [&str; 9] = ["python", "python3", "pytest", "coverage", "uv", "poetry", "pdm", "pipenv", "hatch"];
const SITE: &str = "AUTOSPEC_PYTHON_SITE";

pub fn attach(env: &mut Environment) -> io::Result<()> {
    let site = install(FILES)?.to_string_lossy().into_owned();
    match env.get("PYTHONPATH").unwrap_or_default().as_str() {
        // The dot tells `sitecustomize` that the variable was empty.
        "" => env.set("PYTHONPATH", format!("{site}/.")),
        ours if ours.starts_with(&site) => {}
        _ => env.prepend("PYTHONPATH", ":", &site),
    }
    env.set(SITE, site);

    let installed = WRAPPED.into_iter().filter(|program| env.which(program).is_some());
    let wrappers: Vec<_> = installed.map(|program| (program, WRAPPER)).collect();
    if !wrappers.is_empty() {
        env.prepend("PATH", ":", &install(&wrappers)?.to_string_lossy());
    }
    Ok(())
}

/// Keeps our folder on a `PYTHONPATH` that the line itself sets, since `.venv/bin/pytest` passes no wrapper.
pub fn keep_on_path(line: &str) -> Option<String> {
    static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"((?:^|[;&|(\n])\s*(?:(?:env|export|\w+=[^\s'"]*) +)*PYTHONPATH=)(["']?[\w./$])"#).unwrap()
    });
    if !line.contains("PYTHONPATH=") || line.contains(SITE) {
        return None;
    }
    let replacement = format!("${{1}}\"$${SITE}\":${{2}}");
    Some(ASSIGNMENT.replace_all(line, replacement).into_owned())
}
