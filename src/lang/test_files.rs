//! Which files are tests, or only serve them, by each language's naming conventions.

const FOLDERS: [&str; 8] =
    ["test", "tests", "testdata", "__tests__", "__mocks__", "__snapshots__", "__fixtures__", "testfixtures"];

/// `path` is relative to the root.
pub fn is_test_file(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let language = super::of(name);
    let is_test_folder = |name: &str| {
        FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known))
            || language.is_some_and(|language| language.is_test_folder(name, extension))
    };
    // Below Maven's `src/main`, a folder named `test` is a package of the product.
    let folder = folder.split("src/main/").next().unwrap_or(folder);
    language.is_some_and(|language| language.is_test_name(stem, extension)) || folder.split('/').any(is_test_folder)
}

/// Whether the tests in a file's folder and below it get their fixtures from that file.
pub fn holds_shared_fixtures(path: &str) -> bool {
    path.ends_with("conftest.py")
}

/// A file with such a stem is about what its folder is named after.
pub fn is_named_by_folder(stem: &str) -> bool {
    ["index", "mod", "__init__", "tests", "test", "main"].contains(&stem)
}

/// `test_cart` or `cart_test`.
pub fn is_snake_case_test(stem: &str) -> bool {
    stem.starts_with("test_") || stem.ends_with("_test")
}

/// `CartTest` or `CartTests`.
pub fn is_camel_case_test(stem: &str) -> bool {
    stem.ends_with("Test") || stem.ends_with("Tests")
}

#[cfg(test)]
mod tests {
    use super::is_test_file;

    #[test]
    fn tells_tests_from_source() {
        let tests = "a_test.go p/testdata/a.txt tests/a.rs src/a/tests.rs benches/a.rs test_a.py \
            conftest.py src/a.spec.tsx __tests__/a.js src/test/java/A.java ATest.java \
            Shop.Tests/A.cs a_unittest.cc spec/helper.rb";
        let source = "latest.go test_a.go src/test_report.rs contest.py src/spec.ts Latest.java \
            src/main/java/io/test/A.java specs/a.py attests/a.js src/test_files.rs";
        assert_eq!(tests.split_whitespace().find(|path| !is_test_file(path)), None);
        assert_eq!(source.split_whitespace().find(|path| is_test_file(path)), None);
    }
}
