//! The scratch folder of a probe, with the wrappers and the environment that lead to it.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::ProbeRequest;

const PRELUDE: &str = include_str!("scripts/prelude.sh");
const GO: &str = include_str!("scripts/go.sh");
const CARGO: &str = include_str!("scripts/cargo.sh");
const PYTHON: &str = include_str!("scripts/python.sh");
const PYTEST_PLUGIN: &str = include_str!("scripts/autospec_coverage.py");
const NODE: &str = include_str!("scripts/node.sh");
const NODE_PRELOAD: &str = include_str!("scripts/preload.cjs");
const NODE_EXTENSIONS: [&str; 10] = [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"];
const PYTHON_LAUNCHERS: [&str; 6] = ["pytest", "python", "python3", "uv", "poetry", "coverage"];

pub struct Scratch {
    folder: TempDir,
    /// The command's PATH, with the wrappers made so far.
    path: Vec<PathBuf>,
    env: Vec<(OsString, OsString)>,
}

impl Scratch {
    pub fn new(request: &ProbeRequest, replaced: fn(&str) -> bool) -> io::Result<Self> {
        let path = inherited(request, "PATH").unwrap_or_default();
        let mut scratch = Self {
            folder: tempfile::Builder::new().prefix("autospec-").tempdir()?,
            path: std::env::split_paths(&path).collect(),
            env: Vec::new(),
        };
        if !replaced("go") {
            scratch.wrap("go", GO, request.cwd)?;
        }
        if let Some(files) = request.cover {
            scratch.cover(request, files, replaced)?;
        }
        let path = std::env::join_paths(&scratch.path).map_err(io::Error::other)?;
        if !path.is_empty() {
            scratch.env.push(("PATH".into(), path));
        }
        Ok(scratch)
    }

    pub fn env(&self) -> &[(OsString, OsString)] {
        &self.env
    }

    pub fn runs(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.join("runs")).into_iter().flatten();
        entries.flatten().map(|entry| entry.path())
    }

    /// V8's dumps, named `coverage-PID-…`, less those of runners that wrote a report instead.
    pub fn v8_dumps(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.join("v8")).into_iter().flatten();
        entries.flatten().filter_map(|entry| {
            let name = entry.file_name();
            let process = name.to_str()?.split('-').nth(1)?;
            let ignored = self.join(&format!("ignore-v8-{process}")).exists();
            (!ignored).then(|| entry.path())
        })
    }

    fn join(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Only the languages of `files` are instrumented, or all of them if there are none.
    fn cover(&mut self, request: &ProbeRequest, files: &[String], replaced: fn(&str) -> bool) -> io::Result<()> {
        let covers = |endings: &[&str]| {
            files.is_empty() || files.iter().any(|file| endings.iter().any(|ending| file.ends_with(ending)))
        };
        fs::create_dir(self.join("runs"))?;
        if covers(&[".go"]) {
            fs::write(self.join("cover-go"), "")?;
        }
        if covers(&[".rs"]) && !replaced("rust") {
            self.wrap("cargo", CARGO, request.cwd)?;
        }
        if covers(&[".py"]) && !replaced("python") {
            self.python(request)?;
        }
        if covers(&NODE_EXTENSIONS) && !replaced("js") { self.node(request) } else { Ok(()) }
    }

    /// pytest finds the plugin by its entry point, so nothing breaks where PYTHONPATH is lost.
    fn python(&mut self, request: &ProbeRequest) -> io::Result<()> {
        let site = self.join("site");
        let metadata = site.join("autospec_coverage-1.dist-info");
        fs::create_dir_all(&metadata)?;
        let about = "Metadata-Version: 2.1\nName: autospec-coverage\nVersion: 1\n";
        fs::write(metadata.join("METADATA"), about)?;
        let entry = "[pytest11]\nautospec_coverage = autospec_coverage\n";
        fs::write(metadata.join("entry_points.txt"), entry)?;
        fs::write(site.join("autospec_coverage.py"), PYTEST_PLUGIN)?;
        let wanted = serde_json::json!({
            "root": request.root.to_string_lossy(),
            "files": request.cover,
        });
        fs::write(self.join("wanted.json"), wanted.to_string())?;
        self.append(request, "PYTHONPATH", ":", site.into());
        (PYTHON_LAUNCHERS.iter()).try_for_each(|program| self.wrap(program, PYTHON, request.cwd))
    }

    fn node(&mut self, request: &ProbeRequest) -> io::Result<()> {
        let preload = self.join("preload.cjs");
        fs::write(&preload, NODE_PRELOAD)?;
        let option = format!("--require \"{}\"", preload.display());
        self.append(request, "NODE_OPTIONS", " ", option.into());
        if inherited(request, "NODE_V8_COVERAGE").is_none() {
            self.append(request, "NODE_V8_COVERAGE", "", self.join("v8").into());
        }
        self.wrap("node", NODE, request.cwd)
    }

    fn append(&mut self, request: &ProbeRequest, name: &str, separator: &str, more: OsString) {
        let mut value = inherited(request, name).unwrap_or_default();
        if !value.is_empty() {
            value.push(separator);
        }
        value.push(more);
        self.env.push((name.into(), value));
    }

    /// Only a program that is installed gets a wrapper: scripts test for it with `command -v`.
    fn wrap(&mut self, program: &str, script: &str, cwd: &Path) -> io::Result<()> {
        if !(self.path.iter()).any(|folder| cwd.join(folder).join(program).is_file()) {
            return Ok(());
        }
        let folder = self.join(program);
        fs::create_dir(&folder)?;
        write_program(&folder.join(program), &format!("{PRELUDE}\n{script}"))?;
        self.path.insert(0, folder);
        Ok(())
    }
}

fn inherited(request: &ProbeRequest, name: &str) -> Option<OsString> {
    let own = request.env.get(name).map(OsString::from);
    own.or_else(|| std::env::var_os(name))
}

/// A child that another thread is starting may hold the file open for writing, and until it lets
/// go the file cannot be run (ETXTBSY). Its copy holds the lock too, so the second lock waits it out.
fn write_program(path: &Path, text: &str) -> io::Result<()> {
    let mut file = (OpenOptions::new().write(true).create_new(true).mode(0o700)).open(path)?;
    file.write_all(text.as_bytes())?;
    file.lock()?;
    drop(file);
    File::open(path)?.lock_shared()
}
