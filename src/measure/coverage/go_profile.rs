//! Go cover profiles. They count statements, and name files by import path.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::hits::SourceSpan;
use super::{Hits, Locator, Measured, locate, text};

pub fn read(reader: impl BufRead, locator: &Locator, into: &mut Measured) -> Result<(), String> {
    let mut files: HashMap<String, Hits> = HashMap::new();
    text::for_each_line(reader, |line| {
        // Profiles that were joined with `cat` repeat the header.
        if !line.starts_with("mode:") {
            let (file, place, statements, ran) =
                block(line).ok_or("expected FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT")?;
            let hits = files.entry(file.to_owned()).or_default();
            hits.block(place, statements, ran);
        }
        Ok(())
    })?;
    let near: Vec<Module> = locator.near().iter().filter_map(|f| Module::at(f)).collect();
    let all = LazyCell::new(|| {
        let folders = locator.projects().iter();
        folders.filter_map(|f| Module::at(f)).collect::<Vec<_>>()
    });
    for (name, hits) in files {
        let in_near = || near.iter().filter_map(|module| module.file(&name));
        let file = in_near()
            .find(|file| file.is_file())
            .or_else(|| locate::only_file(all.iter().filter_map(|module| module.file(&name))))
            .or_else(|| in_near().next());
        let key = file.map_or_else(|| outside_modules(&name, locator), |f| locator.key(&f));
        into.add(key, hits);
    }
    Ok(())
}

fn block(line: &str) -> Option<(&str, SourceSpan, u32, bool)> {
    let (file, rest) = line.rsplit_once(':')?;
    let mut fields = rest.split(['.', ',', ' ']);
    let mut number = || fields.next()?.parse::<u32>().ok();
    let place = [number()?, number()?, number()?, number()?];
    let statements = number()?;
    Some((file, place, statements, text::ran(fields.next()?)?))
}

/// Go names a file by its path when it was given on the command line or has no module.
fn outside_modules(name: &str, locator: &Locator) -> String {
    let path = name.strip_prefix('_').unwrap_or(name);
    if path.starts_with(['/', '.']) { locator.key(&locator.cwd.join(path)) } else { locate::unplaced(name) }
}

struct Module {
    path: String,
    folder: PathBuf,
}

impl Module {
    fn at(folder: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(folder.join("go.mod")).ok()?;
        let code = text.lines().filter_map(|line| line.split("//").next());
        let mut words = code.flat_map(str::split_whitespace);
        words.find(|word| word.trim_start_matches('\u{feff}') == "module")?;
        let path = words.find(|word| *word != "(")?;
        Some(Self { path: path.trim_matches(['"', '`']).to_owned(), folder: folder.to_owned() })
    }

    fn file(&self, import_path: &str) -> Option<PathBuf> {
        let rest = import_path.strip_prefix(&self.path)?.strip_prefix('/')?;
        Some(self.folder.join(rest))
    }
}
