//! Where a project's tools come from: uv, Poetry, PDM, a `.venv` or PATH.

use serde_json::Value;

use crate::lang::project::Subproject;
use crate::model::words::shell_word;

pub const MANIFEST: &str = "pyproject.toml";
const MANAGERS: [(&str, &str); 3] = [("uv", "uv.lock"), ("poetry", "poetry.lock"), ("pdm", "pdm.lock")];

/// A list of requirements that is installed only when it is asked for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum OptionalList {
    Extra(String),
    Group(String),
}

impl OptionalList {
    /// As `manager` is asked for it, with a space in front.
    pub fn flag(&self, manager: &str) -> String {
        let (flag, name) = match (self, manager) {
            (Self::Extra(name), "uv") => ("--extra", name),
            (Self::Extra(name), "poetry") => ("--extras", name),
            (Self::Group(name), "poetry") => ("--with", name),
            (Self::Extra(name) | Self::Group(name), _) => ("--group", name),
        };
        format!(" {flag} {}", shell_word(name))
    }
}

/// The installed package manager that has a lock file here or above.
pub fn manager(project: &Subproject) -> Option<&'static str> {
    project.outward().find_map(|holder| {
        let found = MANAGERS.into_iter().find(|(name, lock)| holder.has(lock) && holder.can_run(name));
        found.map(|(name, _)| name)
    })
}

/// Whether the lock file or the manifest has the package.
pub fn declares(project: &Subproject, package: &str) -> bool {
    let is_locked = |holder: Subproject| {
        MANAGERS.iter().filter(|(_, lock)| holder.has(lock)).any(|(_, lock)| {
            let packages = holder.data(lock);
            packages["package"].as_array().into_iter().flatten().any(|locked| locked["name"] == package)
        })
    };
    project.outward().any(is_locked) || dependencies(project).iter().any(|name| name == package)
}

/// The words that start one of the project's tools.
pub fn tool(project: &Subproject, program: &str) -> String {
    let in_venv =
        [".venv", "venv"].into_iter().map(|venv| format!("{venv}/bin/{program}")).find(|it| project.can_run(it));
    match (manager(project), in_venv) {
        // Only uv installs on each run, and so has to be told each time.
        (Some("uv"), _) => format!("uv run{} {program}", uv_flag(project, program)),
        (Some(manager), _) => format!("{manager} run {program}"),
        (None, Some(path)) => path,
        (None, None) if program == "python" && !project.can_run(program) => "python3".to_owned(),
        (None, None) => program.to_owned(),
    }
}

/// A tool from PATH would not see the project's packages, so one that is not declared is added for the run.
fn uv_flag(project: &Subproject, program: &str) -> String {
    match optional_list_of(project, program) {
        Some(list) => list.flag("uv"),
        None if program == "python" || declares(project, program) => String::new(),
        None => format!(" --with {program}"),
    }
}

/// The list that brings a tool or a plugin of it, unless a plain install does.
pub fn optional_list_of(project: &Subproject, program: &str) -> Option<OptionalList> {
    let manifest = project.data(MANIFEST);
    let brings =
        |list: &Value| names_in(list).iter().any(|name| name == program || name.starts_with(&format!("{program}-")));
    let usual = [
        &manifest["project"]["dependencies"],
        &manifest["dependency-groups"]["dev"],
        &manifest["tool"]["uv"]["dev-dependencies"],
    ];
    if usual.into_iter().any(brings) {
        return None;
    }
    // The list for tests is smaller than the one for everything.
    let holder = |table: &Value| {
        let lists = table.as_object()?.iter().filter(|(_, list)| brings(list));
        lists.map(|(name, _)| name.clone()).min_by_key(|name| !["dev", "test", "tests"].contains(&name.as_str()))
    };
    let extra = holder(&manifest["project"]["optional-dependencies"]).map(OptionalList::Extra);
    let mut poetry_groups = manifest["tool"]["poetry"]["group"].as_object().into_iter().flatten();
    let poetry_group = poetry_groups.find(|(_, group)| group["optional"] == true && brings(&group["dependencies"]));
    let group = holder(&manifest["dependency-groups"]).or(poetry_group.map(|(name, _)| name.clone()));
    extra.or(group.map(OptionalList::Group))
}

/// Of every list, in lower case.
pub fn dependencies(project: &Subproject) -> Vec<String> {
    let manifest = project.data(MANIFEST);
    let poetry = &manifest["tool"]["poetry"];
    let tables = [&manifest["project"]["optional-dependencies"], &manifest["dependency-groups"]];
    let optional = tables.into_iter().filter_map(Value::as_object).flat_map(|table| table.values());
    let groups =
        poetry["group"].as_object().into_iter().flat_map(|groups| groups.values()).map(|it| &it["dependencies"]);
    let plain = [
        &manifest["project"]["dependencies"],
        &manifest["tool"]["uv"]["dev-dependencies"],
        &poetry["dependencies"],
        &poetry["dev-dependencies"],
    ];
    let mut names: Vec<String> = plain.into_iter().chain(optional).chain(groups).flat_map(names_in).collect();
    for file in requirement_files(project) {
        names.extend(project.read(&file).lines().map(package_name));
    }
    names
}

/// `requirements.txt`, and those for tests and development.
pub fn requirement_files(project: &Subproject) -> Vec<String> {
    let spellings = |name: &str| {
        [
            format!("requirements-{name}.txt"),
            format!("requirements_{name}.txt"),
            format!("{name}-requirements.txt"),
            format!("requirements/{name}.txt"),
        ]
    };
    let files =
        ["requirements.txt".to_owned()].into_iter().chain(["test", "tests", "dev"].into_iter().flat_map(spellings));
    files.filter(|file| project.has(file)).collect()
}

/// A list of requirements, or Poetry's table of them.
fn names_in(list: &Value) -> Vec<String> {
    let listed = list.as_array().into_iter().flatten().filter_map(Value::as_str);
    let keys = list.as_object().into_iter().flat_map(|table| table.keys()).map(String::as_str);
    listed.chain(keys).map(package_name).collect()
}

fn package_name(requirement: &str) -> String {
    let is_in_name = |letter: &char| letter.is_alphanumeric() || matches!(letter, '-' | '_' | '.');
    requirement.trim().chars().take_while(is_in_name).collect::<String>().to_lowercase().replace('_', "-")
}
