//! Renames that are not staged, which git does not see.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::changes::Files;

const MAX_BYTES: u64 = 1 << 20;
/// A line that more of the removed files have tells none of them apart, and would make the search quadratic.
const MAX_FILES_WITH_A_LINE: usize = 16;

struct Removed<'a> {
    path: &'a String,
    lines: usize,
}

/// As in git, a new file came from the removed one with which it shares most, if that is at least half of the larger.
pub(super) fn pair_unstaged(top: &Path, files: &mut Files) {
    let paired: HashSet<&String> = files.values().filter_map(|file| file.renamed_from.as_ref()).collect();
    let (mut removed, mut having): (Vec<Removed>, HashMap<u64, Vec<usize>>) = Default::default();
    for (path, file) in files.iter().filter(|(path, file)| !file.exists && !paired.contains(path)) {
        let Some(content) = file.blob.as_ref().and_then(|blob| blob.loaded()) else { continue };
        let lines = distinct_lines(&content);
        lines.iter().for_each(|line| having.entry(*line).or_default().push(removed.len()));
        removed.push(Removed { path, lines: lines.len() });
    }
    if removed.is_empty() {
        return;
    }
    let mut candidates = Vec::new();
    for (path, _) in files.iter().filter(|(_, file)| !file.existed && file.renamed_from.is_none()) {
        let Some(content) = read_small(&top.join(path)) else { continue };
        let lines = distinct_lines(&content);
        let likeness = likeness(&lines, &having, &removed);
        let same_name = |old: &String| Path::new(old).file_name() == Path::new(path).file_name();
        candidates.extend(likeness.map(|(percent, old)| ((percent, same_name(old)), old.clone(), path.clone())));
    }
    candidates.sort_by(|a, b| b.cmp(a));
    let mut taken = HashSet::new();
    for (_, old, new) in candidates {
        let free = files.get_mut(&new).filter(|file| file.renamed_from.is_none() && !taken.contains(&old));
        if let Some(file) = free {
            file.renamed_from = Some(old.clone());
            taken.insert(old);
        }
    }
}

/// The removed files that are at least half alike, each with the percentage.
fn likeness<'a>(
    lines: &HashSet<u64>,
    having: &HashMap<u64, Vec<usize>>,
    removed: &[Removed<'a>],
) -> impl Iterator<Item = (usize, &'a String)> {
    let holders = lines.iter().filter_map(|line| having.get(line));
    let (telling, common): (Vec<_>, Vec<_>) = holders.partition(|files| files.len() <= MAX_FILES_WITH_A_LINE);
    let mut shared: HashMap<usize, usize> = HashMap::new();
    for at in telling.into_iter().flatten() {
        *shared.entry(*at).or_default() += 1;
    }
    let scored = shared.into_iter().map(move |(at, count)| {
        let in_common = common.iter().filter(|files| files.binary_search(&at).is_ok()).count();
        (100 * (count + in_common) / lines.len().max(removed[at].lines), removed[at].path)
    });
    scored.filter(|(percent, _)| *percent >= 50)
}

fn distinct_lines(content: &[u8]) -> HashSet<u64> {
    let hash = |line: &[u8]| {
        let mut hasher = DefaultHasher::new();
        line.hash(&mut hasher);
        hasher.finish()
    };
    content.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).map(hash).collect()
}

fn read_small(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
    fs::read(path).ok()
}
