//! Maven, with Surefire and Failsafe.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::build::{Additions, BuildTool, option_value};
use super::results::TestSelection;

pub struct Maven {
    top: PathBuf,
    pom: String,
    words: Vec<String>,
}

impl Maven {
    pub fn new(cwd: &Path, words: Vec<String>) -> Self {
        let named = cwd.join(option_value(&words, ["-f", "--file"]).unwrap_or("."));
        let file = if named.is_dir() { named.join("pom.xml") } else { named };
        let top = file.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_else(|| cwd.to_owned());
        Self { top, pom: fs::read_to_string(file).unwrap_or_default(), words }
    }

    /// `-Dtest` would replace the user's own, and would hand integration tests to Surefire.
    fn can_select(&self, only: &TestSelection) -> bool {
        let is_integration = |class: &String| {
            let name = class.rsplit('.').next().unwrap_or_default().split('$').next().unwrap_or_default();
            name.starts_with("IT") || name.ends_with("IT") || name.ends_with("ITCase")
        };
        !self.words.iter().any(|word| word.starts_with("-Dtest=")) && !only.classes.keys().any(is_integration)
    }
}

impl BuildTool for Maven {
    fn runner(&self) -> &'static str {
        "Maven"
    }

    fn top(&self) -> &Path {
        &self.top
    }

    /// One in a profile is most often for CI alone.
    fn has_own_jacoco(&self) -> bool {
        let (before, rest) = self.pom.split_once("<profiles>").unwrap_or((&self.pom, ""));
        [before, rest.rsplit("</profiles>").next().unwrap_or_default()]
            .iter()
            .any(|text| text.contains("prepare-agent"))
    }

    fn arguments(&self, additions: &Additions, _: &Path) -> io::Result<Vec<String>> {
        let mut arguments = Vec::new();
        if let Some(only) = additions.only.as_ref().filter(|only| self.can_select(only)) {
            let pattern = |(class, methods): (&String, &Option<Vec<String>>)| match methods {
                Some(methods) => format!("{class}#{}", methods.join("+")),
                None => class.clone(),
            };
            arguments.push(format!("-Dtest={}", only.classes.iter().map(pattern).collect::<Vec<_>>().join(",")));
            arguments.extend(["-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false"].map(String::from));
        }
        // These options take any words for the tests' JVM, and unlike `argLine` no project has its own.
        for agent in additions.agent.iter().filter(|agent| !agent.contains(' ')) {
            arguments.extend(["surefire", "failsafe"].map(|plugin| format!("-Dmaven.{plugin}.debug={agent}")));
        }
        Ok(arguments)
    }

    /// `mvn package -DskipTests` may only prepare for tests that another program runs.
    fn ran_no_test(&self, _: &[String]) -> bool {
        self.words.iter().any(|word| word == "test" || word == "verify") && !self.pom.contains("disableXmlReport")
    }

    fn has_modules(&self) -> bool {
        self.pom.contains("<module>")
    }
}
