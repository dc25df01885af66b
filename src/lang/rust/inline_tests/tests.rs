use super::{same_but_for_tests, with_tests_of};

fn merged(old: &str, new: &str) -> String {
    let merged = with_tests_of(old.as_bytes(), new.as_bytes(), &|module| module == "fresh").unwrap();
    String::from_utf8(merged).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn old_code_gets_the_new_tests() {
    let old = "//! Doc.\nfn f() { 1 }\n/// Old.\n#[cfg(test)]\nmod tests { fn old() {} }\nfn g() {}";
    let new = "fn f() { 2 }\r\n#[cfg(test)]\r\nmod tests { fn new() {} }\r\n#[tokio::test] async fn t() {}";
    assert_eq!(
        merged(old, new),
        "//! Doc. fn f() { 1 } fn g() {} #[cfg(test)] mod tests { fn new() {} } #[tokio::test] async fn t() {}"
    );
}

#[test]
fn tests_stay_in_their_module_and_their_impl() {
    let old = "mod a { fn f() { 1 } #[test] fn old() {} } impl S { #[cfg(test)] fn fake() { 1 } }";
    let new = "mod a { fn f() { 2 } #[test] fn t() {} } mod b { fn g() {} #[test] fn u() {} } mod c { fn h() {} } \
        impl S { fn real() {} #[cfg(test)] fn fake() { 2 } }";
    assert_eq!(
        merged(old, new),
        "mod a { fn f() { 1 } #[test] fn t() {} } impl S { } mod b { #[test] fn u() {} } \
         impl S { #[cfg(test)] fn fake() { 2 } }"
    );
}

#[test]
fn a_new_file_keeps_only_what_leads_to_tests() {
    assert_eq!(
        merged("", "pub mod fresh; mod other; fn main() { run() } fn run() {} #[test] fn t() {}"),
        "#![allow(unused, missing_docs)] pub mod fresh; fn main() {} #[test] fn t() {}"
    );
}

#[test]
fn a_change_to_tests_alone_is_no_change_to_code() {
    let old = b"fn f() -> &str { \"a b\" }\n";
    assert!(same_but_for_tests(old, b"fn f() -> &str { \"a b\" }\n\n#[cfg(test)]\nmod tests {}\n"));
    assert!(!same_but_for_tests(old, b"fn f() -> &str { \"a  b\" }\n"));
    assert!(!same_but_for_tests(old, b"#[cfg(not(test))]\nfn f() -> &str { \"a b\" }\n"));
}

#[test]
fn broken_and_deep_source_does_no_harm() {
    let deep = format!("{}#[test] fn t() {{}}{}", "mod a {".repeat(5000), "}".repeat(5000));
    for text in ["mod a {", "mod a { #[test]", "impl { #[test] fn", &deep] {
        assert!(same_but_for_tests(text.as_bytes(), text.as_bytes()));
        assert!(!merged(text, text).is_empty());
    }
}
