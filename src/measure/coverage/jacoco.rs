//! JaCoCo XML. It names a file by its package, so the source folder has to be found.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::locate::unplaced;
use super::{Hits, Locator, Measured, text};
use crate::measure::by_name::FilesByName;
use crate::measure::xml::{XmlDocument, XmlNode};

/// The module of an aggregate report (else empty), and the path below the source folder.
type Name = (String, PathBuf);

pub fn read(document: XmlDocument<impl BufRead>, locator: &Locator, into: &mut Measured) -> Result<(), String> {
    let files = FilesByName::new(locator.root);
    for ((module, path), hits) in parse(document)? {
        let file = source(&candidates(&files, &path), &module, locator);
        let key = file.map_or_else(|| unplaced(&path.to_string_lossy()), |file| locator.key(file));
        into.add(key, hits);
    }
    Ok(())
}

fn candidates<'a>(files: &'a FilesByName, path: &Path) -> Vec<&'a Path> {
    let package: Vec<&str> = path.parent().into_iter().flatten().filter_map(|part| part.to_str()).collect();
    let mut found = files.in_package(&package, &path.file_stem().unwrap_or_default().to_string_lossy());
    found.retain(|file| file.file_name() == path.file_name());
    found
}

/// The one candidate in the likeliest folder that has any. Among source sets, `main` is the one that is reported on.
fn source<'a>(candidates: &[&'a Path], module: &str, locator: &Locator) -> Option<&'a Path> {
    let in_folder = |file: &Path, name: &str| {
        file.strip_prefix(locator.root).is_ok_and(|relative| relative.iter().any(|part| part == name))
    };
    let mut left = candidates.to_vec();
    narrow(&mut left, |file| in_folder(file, module));
    for folder in locator.near() {
        narrow(&mut left, |file| file.starts_with(folder.join("src")));
    }
    narrow(&mut left, |file| in_folder(file, "main"));
    left.first().copied().filter(|_| left.len() == 1)
}

/// Keeps the preferred files, if there are any.
fn narrow(files: &mut Vec<&Path>, is_preferred: impl Fn(&Path) -> bool) {
    if files.iter().any(|file| is_preferred(file)) {
        files.retain(|file| is_preferred(file));
    }
}

fn parse(mut document: XmlDocument<impl BufRead>) -> Result<BTreeMap<Name, Hits>, String> {
    let mut files: BTreeMap<Name, Hits> = BTreeMap::new();
    let (mut module, mut package) = (String::new(), PathBuf::new());
    let mut open: Option<&mut Hits> = None;
    while let Some(node) = document.next()? {
        let XmlNode::Open(element) = node else { continue };
        let name = || element.parsed("name", |text| Some(text.to_owned()));
        match (element.name(), &mut open) {
            (b"group", _) => module = name()?,
            (b"package", _) => package = name()?.into(),
            (b"sourcefile", _) => {
                let name = (module.clone(), package.join(name()?));
                open = Some(files.entry(name).or_default());
            }
            (b"line", Some(hits)) => {
                let number = element.parsed("nr", |text| text.parse().ok())?;
                hits.line(number, element.parsed("ci", text::ran)?);
            }
            _ => {}
        }
    }
    Ok(files)
}
