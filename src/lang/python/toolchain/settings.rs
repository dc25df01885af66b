//! What a project's settings say to one tool, in TOML, INI or JSON.

use serde_json::Value;

use super::environment::MANIFEST;
use crate::lang::project::Subproject;

const SHARED_INI: [&str; 2] = ["setup.cfg", "tox.ini"];
const OWN_FILES: [(&str, &[&str]); 5] = [
    ("pytest", &["pytest.ini", ".pytest.ini", "pytest.toml"]),
    ("mypy", &["mypy.ini", ".mypy.ini"]),
    ("pyright", &["pyrightconfig.json"]),
    ("ruff", &["ruff.toml", ".ruff.toml"]),
    ("flake8", &[".flake8"]),
];

/// Whether the tool's settings have one of these keys.
pub fn sets(project: &Subproject, tool: &str, wanted: &[&str]) -> bool {
    keys(project, tool).is_some_and(|keys| keys.iter().any(|key| wanted.contains(&key.as_str())))
}

/// Those of the tool's own file, or of its section in a shared one. `None` if it is not configured.
pub fn keys(project: &Subproject, tool: &str) -> Option<Vec<String>> {
    let own =
        OWN_FILES.iter().filter(|(name, _)| *name == tool).flat_map(|(_, files)| *files).find(|it| project.has(it));
    match own {
        Some(file) if file.ends_with(".toml") || file.ends_with(".json") => Some(table_keys(&project.data(file))),
        Some(file) => Some(project.read(file).lines().map(ini_key).collect()),
        None => {
            let in_manifest = project.data(MANIFEST)["tool"].get(tool).map(table_keys);
            in_manifest.or_else(|| SHARED_INI.iter().find_map(|file| section_keys(&project.read(file), tool)))
        }
    }
}

/// With those of the tables in it, such as pytest's `ini_options`.
fn table_keys(table: &Value) -> Vec<String> {
    let entries = table.as_object().into_iter().flatten();
    entries.flat_map(|(key, value)| table_keys(value).into_iter().chain([key.clone()])).collect()
}

fn section_keys(text: &str, tool: &str) -> Option<Vec<String>> {
    let headers = [format!("[{tool}]"), format!("[tool:{tool}]")];
    let mut lines = text.lines();
    lines.find(|line| headers.iter().any(|header| header == line.trim()))?;
    Some(lines.take_while(|line| !line.starts_with('[')).map(ini_key).collect())
}

fn ini_key(line: &str) -> String {
    line.split(['=', ':']).next().unwrap_or_default().trim().to_owned()
}
