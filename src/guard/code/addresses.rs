//! Routes and files, which a test names in a text and not in its code.

use std::collections::HashSet;

use crate::guard::ProjectDiff;
use crate::lang::is_test_file;

const METHODS: [&str; 6] = ["", "get", "post", "put", "patch", "delete"];

/// Whether `/api/items/7?full=1` is a request for the route `/items/:id`.
pub fn requests(url: &str, route: &str) -> bool {
    let Some((_, route)) = route.split_once('/').filter(|(method, _)| METHODS.contains(method)) else { return false };
    let is_variable = |segment: &str| segment.starts_with([':', '{', '<', '*']);
    let wanted: Vec<&str> = route.rsplit('/').filter(|it| !it.is_empty()).collect();
    let path = url.split(['?', '#']).next().unwrap_or(url);
    let mut given = path.trim_end_matches('/').rsplit('/');
    !wanted.iter().all(|segment| is_variable(segment))
        && wanted.iter().all(|segment| given.next().is_some_and(|it| it == *segment || is_variable(segment)))
        && given.next().is_some()
}

/// Whether `../bin/cli.js` or `node bin/cli.js --help` names the file at `path`. Texts are in lower case.
pub fn names_file(text: &str, path: &str) -> bool {
    let (path, tail) = (path.to_lowercase(), text.trim_start_matches(['.', '/']));
    (path.contains(['.', '/']) && text.contains(&path)) || (tail.contains('.') && path.ends_with(&format!("/{tail}")))
}

/// Those of any kind, less the ones that came back in another folder or language.
pub fn removed_files<'a>(change: &ProjectDiff<'a>) -> Vec<&'a str> {
    let stem = |path: &'a str| path.rsplit('/').next().and_then(|name| name.split('.').next());
    let product = || change.files.iter().filter(|(path, _)| !is_test_file(path));
    let added: HashSet<_> = product().filter(|(_, file)| !file.existed).map(|(path, _)| stem(path)).collect();
    let moved: HashSet<_> = change.files.values().filter_map(|file| file.renamed_from.as_ref()).collect();
    let removed =
        product().filter(|(path, file)| !file.exists && !moved.contains(path) && !added.contains(&stem(path)));
    removed.map(|(path, _)| path.as_str()).collect()
}
