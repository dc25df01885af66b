//! Gradle.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::build::{Additions, BuildTool, option_value};

pub struct Gradle {
    top: PathBuf,
    settings: String,
}

impl Gradle {
    pub fn new(cwd: &Path, words: &[String]) -> Self {
        let project = cwd.join(option_value(words, ["-p", "--project-dir"]).unwrap_or("."));
        let project = project.canonicalize().unwrap_or(project);
        let settings_in = |folder: &Path| {
            let mut texts =
                ["settings.gradle", "settings.gradle.kts"].iter().map(|it| fs::read_to_string(folder.join(it)));
            Some(Self { top: folder.to_owned(), settings: texts.find_map(Result::ok)? })
        };
        project.ancestors().find_map(settings_in).unwrap_or(Self { top: project.clone(), settings: String::new() })
    }
}

/// The path of each task that Gradle's output gives this outcome, such as `:app:test`.
fn tasks<'a>(noted: &'a [String], outcome: &'a str) -> impl Iterator<Item = &'a str> {
    noted.iter().filter_map(move |line| line.strip_prefix("> Task ")?.strip_suffix(outcome)).map(str::trim)
}

impl BuildTool for Gradle {
    fn runner(&self) -> &'static str {
        "Gradle"
    }

    fn top(&self) -> &Path {
        &self.top
    }

    /// Our script leaves the agent out of each project that has the plugin.
    fn has_own_jacoco(&self) -> bool {
        false
    }

    /// A build that is only followed gets no script, which would cost it its cached configuration.
    fn arguments(&self, additions: &Additions, folder: &Path) -> io::Result<Vec<String>> {
        if additions.only.is_none() && !additions.measures_lines && !additions.is_in_copy {
            return Ok(Vec::new());
        }
        let mut only = Vec::new();
        for (class, methods) in additions.only.iter().flat_map(|only| &only.classes) {
            only.extend(methods.iter().flatten().map(|method| format!("{class}.{method}")));
            only.extend(methods.is_none().then(|| class.clone()));
        }
        let asked = serde_json::json!({
            "only": only,
            "agent": additions.agent,
            "measuresLines": additions.measures_lines,
            "isInCopy": additions.is_in_copy,
        });
        fs::write(folder.join("asked.json"), asked.to_string())?;
        fs::write(folder.join("init.gradle"), include_str!("init.gradle"))?;
        Ok(vec!["--init-script".to_owned(), folder.join("init.gradle").to_string_lossy().into_owned()])
    }

    fn kept_reports(&self, noted: &[String]) -> Vec<PathBuf> {
        let folder = |path: &str| {
            let (project, task) = path.rsplit_once(':')?;
            let project = self.top.join(project.trim_start_matches(':').replace(':', "/"));
            Some(project.join("build/test-results").join(task))
        };
        tasks(noted, "UP-TO-DATE").chain(tasks(noted, "FROM-CACHE")).filter_map(folder).collect()
    }

    fn ran_no_test(&self, noted: &[String]) -> bool {
        let is_test = |task: &&str| task.ends_with(":test");
        let idle = tasks(noted, "NO-SOURCE").chain(tasks(noted, "SKIPPED")).filter(is_test).count();
        let named = noted.iter().filter_map(|line| line.strip_prefix("> Task ")?.split(' ').next());
        idle > 0 && idle == named.filter(is_test).count()
    }

    fn has_modules(&self) -> bool {
        self.settings.contains("include")
    }
}
