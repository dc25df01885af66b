//! Where packages and their tests lie.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{fs, io};

use super::arguments::{GoFlag, TestArguments};
use super::invocation::Invocation;

/// The flags that decide which files a package has.
const LISTING_FLAGS: &str = "asan compiler mod modfile msan overlay race tags";
const LISTING_FORMAT: &str = "-f={{.ImportPath}}\t{{.Dir}}\t{{join .IgnoredGoFiles \",\"}}\t\
    {{if eq .Name \"main\"}}{{join .Deps \",\"}}{{end}}";

pub struct GoPackage {
    pub import_path: String,
    /// As Go spells it.
    pub folder: PathBuf,
    /// The files that build constraints leave out.
    pub ignored: Vec<String>,
    /// All that it imports, at any depth. Only for programs and test binaries.
    pub imports: Vec<String>,
}

impl GoPackage {
    pub fn real_folder(&self) -> PathBuf {
        self.folder.canonicalize().unwrap_or_else(|_| self.folder.clone())
    }
}

/// The packages that the arguments name. `options` are further flags of `go list`.
pub fn list(invocation: &Invocation, arguments: &TestArguments, options: &[&str]) -> io::Result<Vec<GoPackage>> {
    let flags = arguments.flags.iter().filter(|flag| flag.is_among(LISTING_FLAGS)).map(GoFlag::word);
    let mut go = invocation.go("list");
    go.args(["-e", LISTING_FORMAT]).args(options).args(flags).args(&arguments.packages);
    let listed = go.stdin(Stdio::null()).output()?;
    if !listed.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&listed.stderr).trim().to_owned()));
    }
    // A package that is built again for a test is named `PATH [TEST]`.
    let name = |text: &str| text.split(" [").next().unwrap_or(text).to_owned();
    let package = |line: &str| {
        let mut fields = line.split('\t');
        Some(GoPackage {
            import_path: name(fields.next()?),
            folder: fields.next()?.into(),
            ignored: fields.next()?.split(',').map(String::from).collect(),
            imports: fields.next()?.split(',').map(name).collect(),
        })
    };
    Ok(String::from_utf8_lossy(&listed.stdout).lines().filter_map(package).collect())
}

pub struct GoModule {
    path: String,
    folder: PathBuf,
}

impl GoModule {
    pub fn at(folder: &Path) -> Option<Self> {
        let text = fs::read_to_string(folder.join("go.mod")).ok()?;
        let code = text.lines().filter_map(|line| line.split("//").next());
        let mut words = code.flat_map(str::split_whitespace);
        words.find(|word| word.trim_start_matches('\u{feff}') == "module")?;
        let path = words.find(|word| *word != "(")?;
        Some(Self { path: path.trim_matches(['"', '`']).to_owned(), folder: folder.to_owned() })
    }

    /// Where a package or a file of the module would lie.
    pub fn place(&self, import_path: &str) -> Option<PathBuf> {
        let rest = import_path.strip_prefix(&self.path)?;
        if rest.is_empty() { Some(self.folder.clone()) } else { Some(self.folder.join(rest.strip_prefix('/')?)) }
    }
}

/// The test files of one package.
#[derive(Default)]
pub struct TestFiles {
    folder: Option<PathBuf>,
    /// The file and line of each function.
    functions: HashMap<String, (String, u32)>,
}

impl TestFiles {
    pub fn read(folder: Option<&Path>) -> Self {
        let mut functions = HashMap::new();
        for file in folder.into_iter().flat_map(test_files_in) {
            let text = fs::read(&file).unwrap_or_default();
            for (line, number) in String::from_utf8_lossy(&text).lines().zip(1..) {
                let Some((name, _)) = line.strip_prefix("func ").and_then(|rest| rest.split_once('(')) else {
                    continue;
                };
                functions.entry(name.trim().to_owned()).or_insert_with(|| (text_of(&file), number));
            }
        }
        Self { folder: folder.map(Path::to_owned), functions }
    }

    pub fn place(&self, function: &str) -> Option<(String, u32)> {
        self.functions.get(function).cloned()
    }

    /// The package's file that a log or a backtrace names, by its name or by any path.
    pub fn path(&self, named: &str) -> Option<String> {
        let file = self.folder.as_ref()?.join(Path::new(named).file_name()?);
        file.is_file().then(|| text_of(&file))
    }

    pub fn source_line(&self, named: &str, line: u32) -> Option<String> {
        let text = fs::read_to_string(self.path(named)?).ok()?;
        text.lines().nth(line.checked_sub(1)? as usize).map(String::from)
    }
}

/// In the order of their names.
pub fn test_files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = entries.filter(|file| file.to_string_lossy().ends_with("_test.go")).collect();
    files.sort();
    files
}

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
