//! The languages that have no rules of their own here. Some have a grammar, which gives their complexity.

mod complexity;
mod tools;

use big_code_analysis::LANG;

use super::stubs::{PARTLY_KNOWN, StubKind, StubRules, THROWING, thrown};
use super::test_files::is_camel_case_test;
use super::tools::Tooling;
use super::{Description, Language, extension, recovery};
use crate::model::Function;
use crate::syntax::{Grammar, Node, Parsed, Parser, Support, Unsupported, children};

/// Programming languages that have no grammar here. They are source all the same, so that a
/// limit on them is refused and not passed.
const WITHOUT_GRAMMAR: &str = "adb ads asm astro bat cbl cl clj cljc cljs cmd cob coffee cr d \
    dart el elm erl f f03 f08 f77 f90 f95 fish for fs fsx gd gleam hack hrl hs hx jl lhs lisp ml \
    mli mojo move nim odin pas ps1 psm1 purs pxd pyx r raku res rkt s sc scala scm sml sol sv \
    swift v vala vb vbs vhd vhdl zig zsh";

const KOTLIN_STUBS: StubRules = StubRules { markers: &["todo("], marker_at: kotlin_marker, ..THROWING };

pub struct Other;

impl Language for Other {
    fn description(&self) -> Description {
        Description::without_runners("Kotlin, Groovy, Elixir, Lua, Perl, Tcl, shell", "kt")
    }

    fn has_extension(&self, extension: &str) -> bool {
        grammar(extension).is_some() || WITHOUT_GRAMMAR.split(' ').any(|known| known == extension)
    }

    fn is_test_name(&self, stem: &str, extension: &str) -> bool {
        match extension {
            "kt" | "scala" | "groovy" | "swift" => is_camel_case_test(stem),
            "dart" | "exs" => stem.ends_with("_test"),
            _ => false,
        }
    }

    fn tooling(&self) -> &'static Tooling {
        &tools::TOOLING
    }

    fn parser(&self, extension: &str) -> Option<Parser> {
        grammar(extension).map(|grammar| Parser::new(Grammar::Brought(grammar)))
    }

    fn complexity(&self, file: &Parsed, _: &str) -> Support<Vec<Function>> {
        recovery::sound_root(file, self.keywords())?;
        let tree = file.tree()?.clone();
        let functions = grammar(&extension(file.path())).and_then(|it| complexity::functions(it, tree, file.text()));
        functions.ok_or_else(|| Unsupported::file_type(file.path()))
    }

    fn has_code(&self, root: Node) -> bool {
        !children(root).is_empty()
    }

    fn has_definitions(&self) -> bool {
        false
    }

    fn function_name(&self, _: Node, _: &[Node], _: &[u8], _: bool) -> Option<String> {
        None
    }

    fn stub_rules(&self, extension: &str) -> &'static StubRules {
        if matches!(extension, "kt" | "kts") { &KOTLIN_STUBS } else { &PARTLY_KNOWN }
    }
}

fn grammar(extension: &str) -> Option<LANG> {
    // Build scripts and fragments are configuration.
    big_code_analysis::get_from_ext(extension).filter(|_| !matches!(extension, "gradle" | "gemspec" | "inc"))
}

fn kotlin_marker(node: Node, _: &[Node], text: &[u8]) -> Option<StubKind> {
    let is_to_do = node.kind() == "call_expression" && text[node.byte_range()].starts_with(b"TODO(");
    if is_to_do { Some(StubKind::ToDo) } else { thrown(node, text) }
}
