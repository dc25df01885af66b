//! Whether a condition keeps a test from running where this program runs: on Linux and macOS.

use super::When;

const TRUE_EVERYWHERE: [&str; 9] = ["unix", "unwind", "gc", "cgo", "test", "debug_assertions", "true", "64", "little"];
const FALSE_EVERYWHERE: &str = "windows win32 wasm wasm32 wasip1 wasi js plan9 aix solaris illumos android ios redox \
    freebsd openbsd netbsd dragonfly emscripten miri loom tinygo gccgo appengine race abort ignore false 32 big";
const SYSTEMS: [[&str; 4]; 2] = [["linux", "amd64", "x86_64", "gnu"], ["darwin", "arm64", "aarch64", "macos"]];
const MAX_DEPTH: usize = 32;

/// For a condition, in any language, under which a test is skipped.
pub fn skipped_if(condition: &str) -> When {
    let condition = condition.to_lowercase();
    let words: Vec<&str> = condition.split(|c: char| !c.is_alphanumeric()).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    let is_plain = !condition.contains(['!', '|']) && !has(&["not", "or", "linux", "mac", "false"]);
    let elsewhere = has(&["windows", "win32", "win", "nt", "iswindows", "pypy", "cygwin"]);
    if is_plain && elsewhere { When::Marginally } else { When::Sometimes }
}

/// For a Go build constraint or a Rust `cfg` predicate that a test needs, or with `negated` must not meet.
pub fn built_if(expression: &str, negated: bool) -> When {
    built_with(expression, negated, &[])
}

/// Whether it is met on Linux once these tags or features are on.
pub fn is_met_with(expression: &str, switches: &[&str]) -> bool {
    built_with(expression, false, switches) == When::Marginally
}

/// The list that follows one of these options on a command line, as in `-tags=a,b` and `--features "a b"`.
pub fn listed_after<'a>(command: &'a str, options: &[&str]) -> Vec<&'a str> {
    let rests = options.iter().flat_map(|option| command.split(option).skip(1));
    let values = rests.filter_map(|rest| rest.strip_prefix(['=', ' '])).filter_map(|value| {
        match value.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split(['"', '\'']).next(),
            None => value.split([' ', '"', '\'']).next(),
        }
    });
    values.flat_map(|list| list.split([',', ' '])).collect()
}

fn built_with(expression: &str, negated: bool, switches: &[&str]) -> When {
    let spaced = ["(", ")", ",", "!", "&&", "||", "="]
        .iter()
        .fold(expression.replace('"', ""), |text, sign| text.replace(sign, &format!(" {sign} ")));
    let tokens: Vec<&str> = spaced.split_whitespace().collect();
    let built =
        SYSTEMS.map(|system| Parser { rest: &tokens, system, switches }.either(0).map(|holds| holds != negated));
    match built {
        [Some(true), _] => When::Marginally,
        [Some(false), Some(false)] => When::Always,
        _ => When::Sometimes,
    }
}

/// `None` is a value that depends on how the tests are run.
struct Parser<'a> {
    rest: &'a [&'a str],
    system: [&'static str; 4],
    switches: &'a [&'a str],
}

impl<'a> Parser<'a> {
    fn take(&mut self) -> &'a str {
        self.rest.split_off_first().copied().unwrap_or_default()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.first() == Some(&token) && !self.take().is_empty()
    }

    fn either(&mut self, depth: usize) -> Option<bool> {
        let both = |parser: &mut Self| combine(false, parser.list("&&", |parser| parser.term(depth + 1)));
        combine(true, self.list("||", both))
    }

    fn list(&mut self, separator: &str, item: impl Fn(&mut Self) -> Option<bool>) -> Vec<Option<bool>> {
        let mut values = Vec::new();
        while self.rest.first().is_some_and(|token| *token != ")") {
            values.push(item(self));
            if !self.eat(separator) {
                break;
            }
        }
        values
    }

    fn term(&mut self, depth: usize) -> Option<bool> {
        match self.take() {
            _ if depth > MAX_DEPTH => None,
            "!" => self.term(depth + 1).map(|value| !value),
            "(" => (self.either(depth), self.eat(")")).0,
            name if self.eat("(") => {
                let values = self.list(",", |parser| parser.term(depth + 1));
                self.eat(")");
                combine(name == "any", values).map(|value| value != (name == "not"))
            }
            "feature" if self.eat("=") => self.switches.contains(&self.take()).then_some(true),
            _ if self.eat("=") => Some(self.take()).and_then(|value| self.atom(value)),
            name if self.switches.contains(&name) => Some(true),
            name => self.atom(name),
        }
    }

    fn atom(&self, name: &str) -> Option<bool> {
        let release = name.strip_prefix("go1.").and_then(|minor| minor.parse::<u32>().ok());
        if TRUE_EVERYWHERE.contains(&name) || self.system.contains(&name) || release.is_some_and(|minor| minor <= 26) {
            return Some(true);
        }
        let is_false = SYSTEMS.as_flattened().contains(&name) || FALSE_EVERYWHERE.split(' ').any(|it| it == name);
        is_false.then_some(false)
    }
}

/// `deciding` is the value that settles it: true for "any", false for "all".
fn combine(deciding: bool, values: Vec<Option<bool>>) -> Option<bool> {
    if values.contains(&Some(deciding)) { Some(deciding) } else { (!values.contains(&None)).then_some(!deciding) }
}
