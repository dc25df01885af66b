//! Ruby, with RSpec.

#[cfg(test)]
mod tests;

use std::io;

use super::basic::BasicLanguage;
use super::runner::{Environment, Launch, TestRunner, install};
use super::test_files::is_snake_case_test;
use super::tools::Tooling;

pub const RUBY: BasicLanguage = BasicLanguage {
    name: "Ruby",
    extensions: &["rb", "rake"],
    is_test_name: |stem| is_snake_case_test(stem) || stem.ends_with("_spec"),
    test_folders: &["spec"],
    tooling: &Tooling {
        manifests: &["Gemfile"],
        test_settings: &[".rspec"],
        interpreters: &["ruby"],
        script_endings: &[".rb"],
        ..Tooling::NONE
    },
    runner: &Rspec,
    runner_names: &["RSpec"],
};

struct Rspec;

impl TestRunner for Rspec {
    fn name(&self) -> &'static str {
        "ruby"
    }

    /// RSpec adds what `SPEC_OPTS` requires to what its command line and `.rspec` do.
    fn instrument(&self, launch: &Launch, env: &mut Environment) -> io::Result<()> {
        if env.which("ruby").is_some() {
            let script = install(&[("autospec_rspec.rb", include_str!("rspec.rb"))])?.join("autospec_rspec.rb");
            let option = shlex::try_join(["--require", &script.to_string_lossy()]).map_err(io::Error::other)?;
            env.append("SPEC_OPTS", " ", &option);
            env.set_path("AUTOSPEC_RSPEC_LAUNCH", &launch.folder);
        }
        Ok(())
    }
}
