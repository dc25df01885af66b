//! PHP, with PHPUnit.

#[cfg(test)]
mod tests;

use std::io;

use super::basic::BasicLanguage;
use super::runner::{Environment, Launch, TestRunner, install};
use super::test_files::is_camel_case_test;
use super::tools::Tooling;

pub const PHP: BasicLanguage = BasicLanguage {
    name: "PHP",
    extensions: &["php", "phtml", "php3", "php4", "php5", "php7", "phps"],
    is_test_name: is_camel_case_test,
    test_folders: &[],
    tooling: &Tooling {
        manifests: &["composer.json", "composer.lock"],
        test_settings: &["phpunit.xml"],
        ..Tooling::NONE
    },
    runner: &PhpUnit,
    runner_names: &["PHPUnit"],
};

const SETTINGS_VARIABLE: &str = "PHP_INI_SCAN_DIR";
const SETTINGS: &str = "auto_prepend_file=\"${AUTOSPEC_PHP_SCRIPT}\"\n";

struct PhpUnit;

impl TestRunner for PhpUnit {
    fn name(&self) -> &'static str {
        "php"
    }

    /// PHPUnit reads no options from the environment, so PHP itself is told to run our script before any other.
    fn instrument(&self, launch: &Launch, env: &mut Environment) -> io::Result<()> {
        if env.which("php").is_none() {
            return Ok(());
        }
        let kit = install(&[("autospec.ini", SETTINGS), ("autospec.php", include_str!("phpunit.php"))])?;
        if env.get(SETTINGS_VARIABLE).is_some() {
            env.append(SETTINGS_VARIABLE, ":", &kit.to_string_lossy());
        } else {
            // An empty entry stands for PHP's own folder of settings.
            env.set(SETTINGS_VARIABLE, format!(":{}", kit.display()));
        }
        env.set_path("AUTOSPEC_PHP_SCRIPT", &kit.join("autospec.php"));
        env.set_path("AUTOSPEC_PHP_LAUNCH", &launch.folder);
        Ok(())
    }
}
