//! What a shell line says, without running it.

const INERT: [&str; 10] = ["true", "false", ":", "echo", "printf", "test", "[", "exit", "sleep", "cat"];

/// The words of each simple command in the line, or `None` if a quote is left open.
pub fn commands(line: &str) -> Option<Vec<Vec<String>>> {
    let commands: Option<Vec<_>> = split_at_operators(line).into_iter().map(shlex::split).collect();
    Some(commands?.into_iter().filter(|words| !words.is_empty()).collect())
}

/// The words of a line that is one command, with no operator and no substitution.
pub fn only_command(line: &str) -> Option<Vec<String>> {
    match split_at_operators(line.trim())[..] {
        [only] if !has_substitution(only) => shlex::split(only),
        _ => None,
    }
}

/// Whether the line surely starts no test runner.
pub fn is_inert(line: &str) -> bool {
    let all_inert = |commands: Vec<Vec<String>>| commands.iter().all(|words| INERT.contains(&words[0].as_str()));
    !has_substitution(line) && commands(line).is_some_and(all_inert)
}

/// Every name that a line or a recipe mentions, inside quotes and variables too.
pub fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || ";&|(){}`'\"=$:@".contains(c);
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn has_substitution(line: &str) -> bool {
    line.contains("$(") || line.contains('`')
}

/// `shlex` knows words, but not the operators between commands.
fn split_at_operators(line: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let (mut quote, mut is_escaped) = (None, false);
    for (at, letter) in line.char_indices() {
        match (letter, quote) {
            _ if is_escaped => is_escaped = false,
            ('\\', None | Some('"')) => is_escaped = true,
            ('\'' | '"', None) => quote = Some(letter),
            (_, Some(open)) if letter == open => quote = None,
            // The `&` of `2>&1`.
            ('&', None) if line[..at].ends_with(['>', '<']) => {}
            (';' | '&' | '|' | '\n' | '(' | ')', None) => {
                parts.push(&line[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&line[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::{commands, is_inert, only_command};

    #[test]
    fn operators_split_a_line_only_outside_quotes() {
        let expected = [vec!["cd", "a b"], vec!["run", "-k", "x|y", "2>&1"], vec!["tee", "a;b"]];
        assert_eq!(commands(r#"(cd "a b" && run -k 'x|y' 2>&1) | tee a\;b"#).unwrap(), expected);
        assert_eq!(commands("echo 'open"), None);
        assert_eq!(only_command("run || true"), None);
    }

    #[test]
    fn a_line_is_inert_only_if_all_that_it_starts_is() {
        assert!(is_inert("echo 'a; make' >&2 && true"));
        for line in ["true; make", "echo \"$(make)\"", "echo `make`", "echo 'open"] {
            assert!(!is_inert(line), "{line}");
        }
    }
}
