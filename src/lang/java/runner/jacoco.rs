//! The lines that a build's tests executed, through the project's JaCoCo or one that is on the machine.
//!
//! JaCoCo does not tell tests apart, so each line that ran is given to all of them.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs};

use super::results::is_newer;
use crate::lang::runner::{Event, EventLog};
use crate::lang::{self, is_test_file};
use crate::model::{LineSet, TestId, TestRun};
use crate::syntax::children;

const DATA: &str = "ours.exec";
/// Where Maven and Gradle put a module's classes.
const CLASS_FOLDERS: [&str; 2] = ["target/classes", "build/classes/java/main"];
const NO_JACOCO: &str = "add JaCoCo to the build, or install it (on Debian: libjacoco-java)";

pub struct LineRequest<'a> {
    sources: Vec<JavaSource>,
    top: &'a Path,
    folder: &'a Path,
}

struct JavaSource {
    file: PathBuf,
    /// Empty for the default package.
    package: String,
}

impl<'a> LineRequest<'a> {
    /// `None` when no file of the build in `top` is asked for. `folder` is for our own files.
    pub fn new(root: &Path, files: &BTreeSet<String>, top: &'a Path, folder: &'a Path) -> Option<Self> {
        let wanted = files.iter().filter(|path| path.ends_with(".java") && !is_test_file(path));
        let own = wanted.map(|path| root.join(path)).filter(|file| file.starts_with(top));
        let sources: Vec<JavaSource> = own.filter_map(JavaSource::read).collect();
        (!sources.is_empty()).then_some(Self { sources, top, folder })
    }

    /// The JVM's option that attaches the agent, for the packages of these files alone.
    pub fn agent(&self) -> Option<String> {
        let archive = library("org.jacoco", "org.jacoco.agent")?;
        let jar = if archive.to_string_lossy().ends_with("-runtime.jar") {
            archive
        } else {
            let mut unpack = Command::new(jdk_program("jar"));
            unpack.arg("xf").arg(archive).arg("jacocoagent.jar").current_dir(self.folder).output().ok()?;
            self.folder.join("jacocoagent.jar").canonicalize().ok()?
        };
        let pattern =
            |source: &JavaSource| if source.package.is_empty() { "*".into() } else { source.package.clone() + ".*" };
        let packages = Vec::from_iter(self.sources.iter().map(pattern).collect::<BTreeSet<String>>()).join(":");
        Some(format!("-javaagent:{}=destfile={},includes={packages}", jar.display(), self.folder.join(DATA).display()))
    }

    pub fn report(&self, run: &TestRun, began: SystemTime, has_our_data: bool, log: &mut EventLog) {
        let mut unmeasured = Vec::new();
        let printed = self.analyse(began, has_our_data).map_err(|why| unmeasured.push(why)).unwrap_or_default();
        let mut by_place: HashMap<&Path, HashMap<&str, LineSet>> = HashMap::new();
        for row in printed.lines() {
            let [state, line, place] = row.splitn(3, '\t').collect::<Vec<_>>()[..] else { continue };
            by_place.entry(Path::new(place)).or_default().entry(state).or_default().extend(line.parse::<u32>());
        }
        let tests: Vec<TestId> = run.tests.iter().map(|test| test.id.clone()).collect();
        for source in &self.sources {
            let place = source.classes().map(|folder| folder.join(source.file.file_name().unwrap_or_default()));
            let Some(states) = place.and_then(|place| by_place.remove(place.as_path())) else { continue };
            let (file, of) = (source.file.to_string_lossy().into_owned(), |state| states.get(state).cloned());
            if of("other").is_some() {
                unmeasured.push(format!("the tests ran other classes than those built from {file}"));
                continue;
            }
            log.write(&Event::Executable { file: file.clone(), lines: states.values().flatten().copied().collect() });
            log.write(&Event::Loaded { file: file.clone(), lines: of("loaded").unwrap_or_default() });
            of("ran")
                .into_iter()
                .for_each(|lines| log.write(&Event::Executed { file: file.clone(), lines, tests: tests.clone() }));
        }
        for why in unmeasured {
            log.write(&Event::Unmeasured { reason: format!("the lines of Java's tests could not be measured: {why}") });
        }
    }

    /// What `Lines.java` prints.
    fn analyse(&self, began: SystemTime, has_our_data: bool) -> Result<String, String> {
        let libraries = [("org.jacoco", "org.jacoco.core"), ("org.ow2.asm", "asm"), ("org.ow2.asm", "asm-commons")];
        let optional = ["asm-tree", "asm-analysis"].into_iter().filter_map(|name| library("org.ow2.asm", name));
        let needed: Option<Vec<PathBuf>> = libraries.into_iter().map(|(group, name)| library(group, name)).collect();
        let class_path =
            env::join_paths(needed.ok_or(NO_JACOCO)?.into_iter().chain(optional)).map_err(|it| it.to_string())?;

        let mut walk = ignore::WalkBuilder::new(self.top);
        let files = walk.standard_filters(false).hidden(true).build().flatten().map(ignore::DirEntry::into_path);
        let users = files.filter(|file| has_extension(file, "exec") && is_newer(file, began));
        let ours = Some(self.folder.join(DATA)).filter(|file| has_our_data && file.is_file());
        let data: Vec<PathBuf> = users.chain(ours).collect();
        if data.is_empty() {
            return Err("JaCoCo wrote no data; add it to the build, with tests in a JVM of their own".to_owned());
        }
        let folders: BTreeSet<PathBuf> = self.sources.iter().filter_map(JavaSource::classes).collect();
        let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());

        let program = self.folder.join("Lines.java");
        fs::write(&program, include_str!("Lines.java")).map_err(|error| error.to_string())?;
        let mut java = Command::new(jdk_program("java"));
        java.args(["-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp"]).arg(class_path).arg(program);
        java.arg(began.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis().to_string()).args(data);
        java.args(entries.filter(|file| has_extension(file, "class")));
        let output = java.stdin(Stdio::null()).output().map_err(|error| format!("java could not start: {error}"))?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            let cause = errors.lines().rfind(|line| !line.starts_with('\t')).unwrap_or_default();
            return Err(format!("JaCoCo failed, and may be older than the JDK: {cause}"));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

impl JavaSource {
    fn read(file: PathBuf) -> Option<Self> {
        let parsed = lang::parse(&file.to_string_lossy(), fs::read(&file).ok()?);
        let clause = children(parsed.root().ok()?).into_iter().find(|node| node.kind() == "package_declaration");
        let package = clause.and_then(|clause| children(clause).pop()).map(|name| parsed.text_of(name).into_owned());
        Some(Self { file, package: package.unwrap_or_default() })
    }

    /// The folder of its package's classes, in the nearest module.
    fn classes(&self) -> Option<PathBuf> {
        let folders = self.file.ancestors().flat_map(|module| CLASS_FOLDERS.map(|folder| module.join(folder)));
        folders.map(|folder| folder.join(self.package.replace('.', "/"))).find(|folder| folder.is_dir())
    }
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|it| it == extension)
}

fn jdk_program(name: &str) -> PathBuf {
    let in_home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin").join(name));
    in_home.filter(|program| program.is_file()).unwrap_or_else(|| name.into())
}

/// Its newest version among the downloads of Maven and Gradle, and the system's own libraries.
fn library(group: &str, name: &str) -> Option<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let gradle = env::var_os("GRADLE_USER_HOME").map_or_else(|| home.join(".gradle"), PathBuf::from);
    let shelves = [
        home.join(".m2/repository").join(group.replace('.', "/")),
        gradle.join("caches/modules-2/files-2.1").join(group),
        Path::new("/usr/share/maven-repo").join(group.replace('.', "/")),
    ];
    let walk = |shelf: PathBuf| ignore::WalkBuilder::new(shelf.join(name)).standard_filters(false).build();
    let versioned = |file: PathBuf| {
        let rest = file.file_name()?.to_str()?.strip_prefix(name)?.strip_prefix('-')?.strip_suffix(".jar")?;
        let numbers = rest.trim_end_matches("-runtime").split('.').map(|number| number.parse::<u64>().ok());
        Some((numbers.collect::<Option<Vec<u64>>>()?, file.clone()))
    };
    let files = shelves.into_iter().flat_map(walk).flatten().map(ignore::DirEntry::into_path);
    files.filter_map(versioned).max().map(|(_, file)| file)
}
