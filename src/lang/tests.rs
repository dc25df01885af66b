use super::{is_source, parse, test_regions};

fn has_code(path: &str, text: &[u8]) -> bool {
    super::has_code(&parse(path, text))
}

#[test]
fn programs_are_source_even_without_a_grammar() {
    for path in ["a.go", "b/A.PY", "a.d.mts", "a.kt", "a.swift", "a.vue", "a.dart"] {
        assert!(is_source(path), "{path}");
    }
}

#[test]
fn documents_data_and_configuration_are_not() {
    let paths = "a.md a.json a.css a.sql a.html go.mod Makefile a.go/b .rs build.gradle";
    for path in paths.split(' ') {
        assert!(!is_source(path), "{path}");
    }
}

#[test]
fn declarations_alone_are_no_code() {
    let files = [
        ("a.go", "package a\ntype T struct{ f func() }\nconst N = 1\nvar V = 2\n"),
        ("a.rs", "mod a;\npub use a::B;\nstruct C;\ntrait T { fn f(); }\n"),
        ("a.d.ts", "export const a: number;"),
        ("a.ts", "import a from 'a'\nexport interface B<out T> {}\nexport type C = 1\nexport * from 'd'"),
        ("__init__.py", ""),
        ("__init__.py", "\u{feff}# Licence.\r\n'''A package.'''\r\n"),
        ("A.java", "package a;\ninterface A { int f(); }"),
        ("a.h", "int f(void);"),
    ];
    for (path, text) in files {
        assert!(!has_code(path, text.as_bytes()), "{text}");
    }
}

#[test]
fn a_body_or_a_doubt_is_code() {
    let files = [
        ("a.go", "package a\nvar f = func() { g() }\n"),
        ("a.go", "package a\nfunc ("),
        ("a.rs", "impl A { fn f() {} }"),
        ("a.rs", "wrap! { fn f() {} }"),
        ("a.ts", "export const a = 1"),
        ("a.ts", "export enum A { B }"),
        ("a.js", "export default () => 1"),
        ("__init__.py", "import a\n"),
        ("A.java", "interface A { default int f() { return 1; } }"),
        ("a.swift", ""),
    ];
    for (path, text) in files {
        assert!(has_code(path, text.as_bytes()), "{text}");
    }
}

#[test]
fn tests_inside_a_source_file_are_known_by_their_lines() {
    let regions = |path: &str, text: &str| test_regions(&parse(path, text)).unwrap();
    let rust = "fn f() {}\n#[cfg(test)]\n// Why.\nmod tests {\n}\nmod a {\n#[quickcheck]\nfn t() {}\nfn g() {}\n}\n";
    assert_eq!(regions("a.rs", rust), [2..=5, 7..=8]);
    assert_eq!(regions("a.rs", "#![cfg(test)]\nfn f() {}\n"), [1..=2]);
    assert_eq!(regions("a.ts", "f()\nif (import.meta.vitest) {\n  it('a', f)\n}\n"), [2..=4]);
    assert_eq!(regions("a.py", "def test_a(): pass\n"), []);
}
