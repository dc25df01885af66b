//! Go, counted as gocyclo counts it: a closure's branches belong to the function around it.

use std::ops::Range;

use crate::lang::complexity::function;
use crate::model::Function;
use crate::syntax::tokens::{Gap, TokenKind, Tokens};
use crate::syntax::{Support, Unsupported};

pub fn functions(tokens: &Tokens) -> Support<Vec<Function>> {
    let mut functions = Vec::new();
    let mut file_is_exempt = false;
    for statement in statements(tokens, tokens.all()) {
        let start = statement.start;
        let exempt = is_exempt(tokens, start);
        let known = functions.len();
        match tokens.text(start) {
            "func" => functions.extend(declared(tokens, statement)?),
            "var" => variables(tokens, statement, &mut functions),
            "package" => file_is_exempt = exempt,
            "import" | "const" | "type" => {}
            _ => return Err(expected(tokens, start, "a declaration")),
        }
        for function in &mut functions[known..] {
            function.exempt |= exempt || file_is_exempt;
        }
    }
    Ok(functions)
}

fn expected(tokens: &Tokens, at: usize, what: &str) -> Unsupported {
    Unsupported::new(tokens.at(at).line, format!("syntax error: expected {what}"))
}

fn statements(tokens: &Tokens, range: Range<usize>) -> Vec<Range<usize>> {
    let mut statements = Vec::new();
    let mut start = range.start;
    for index in tokens.level(range.clone()) {
        let next = tokens.after(index);
        if tokens.text(index) == ";" {
            start = next;
        } else if next == range.end || ends_statement(tokens, next) {
            statements.push(start..next);
            start = next;
        }
    }
    statements
}

/// Whether a semicolon stands at `index`, or Go would put one before it.
fn ends_statement(tokens: &Tokens, index: usize) -> bool {
    let last = tokens.before(index);
    let complete = !matches!(last.kind, TokenKind::Operator | TokenKind::Open)
        && !matches!(last.text, "import" | "const" | "type" | "var" | "func");
    // The dot that ends `1.` is a token of its own.
    let float = last.text == "." && tokens.before(index - 1).kind == TokenKind::Literal;
    tokens.text(index) == ";" || (tokens.at(index).gap == Gap::Line && (complete || float))
}

/// `None` for a function whose body is in another language.
fn declared(tokens: &Tokens, statement: Range<usize>) -> Support<Option<Function>> {
    let start = statement.start;
    let has_receiver = tokens.text(start + 1) == "(";
    let name = if has_receiver { tokens.after(start + 1) } else { start + 1 };
    if tokens.at(name).kind != TokenKind::Word || !matches!(tokens.text(name + 1), "(" | "[") {
        return Err(expected(tokens, start, "a function's name and parameters"));
    }
    let Some(body) = tokens.level(statement.clone()).find(|it| is_body(tokens, *it)) else {
        return Ok(None);
    };
    if tokens.after(body) != statement.end {
        return Err(expected(tokens, tokens.after(body), "a new line"));
    }
    let name = if has_receiver {
        format!("({}).{}", receiver(tokens, start + 1), tokens.text(name))
    } else {
        tokens.text(name).to_owned()
    };
    Ok(Some(measure(tokens, name, start, body)))
}

/// The receiver's type, without its type parameters.
fn receiver(tokens: &Tokens, open: usize) -> String {
    let (mut pointer, mut name) = ("", "");
    for token in tokens.inside(open).map(|index| tokens.at(index)) {
        match token.text {
            "[" => break,
            "*" => pointer = "*",
            word if token.kind == TokenKind::Word => name = word,
            _ => {}
        }
    }
    format!("{pointer}{name}")
}

fn is_body(tokens: &Tokens, index: usize) -> bool {
    tokens.text(index) == "{" && !matches!(tokens.before(index).text, "struct" | "interface")
}

/// The function literals in a `var` declaration, each named after its variable.
fn variables(tokens: &Tokens, statement: Range<usize>, functions: &mut Vec<Function>) {
    let first = statement.start + 1;
    let specs = match tokens.text(first) {
        "(" => statements(tokens, tokens.inside(first)),
        _ => statements(tokens, first..statement.end),
    };
    for spec in specs {
        let mut index = spec.start;
        while index < spec.end {
            if tokens.text(index) != "func" {
                index += 1;
                continue;
            }
            let end = signature_end(tokens, index);
            // In `[]func(){…}` the braces hold elements.
            if !is_body(tokens, end) || tokens.before(index).text == "]" {
                index = end;
                continue;
            }
            let mut literal = measure(tokens, tokens.text(spec.start).into(), index, end);
            literal.exempt = is_exempt(tokens, spec.start) || is_exempt(tokens, index);
            functions.push(literal);
            index = tokens.after(end);
        }
    }
}

fn signature_end(tokens: &Tokens, func: usize) -> usize {
    let mut index = func + 1;
    while !(matches!(tokens.text(index), "" | "," | "=" | ")" | "]" | "}")
        || is_body(tokens, index)
        || ends_statement(tokens, index))
    {
        index = tokens.after(index);
    }
    index
}

fn measure(tokens: &Tokens, name: String, start: usize, body: usize) -> Function {
    let mut function = function(name, tokens.at(start).line, tokens.last_line(body));
    let branches =
        (start..tokens.after(body)).filter(|index| matches!(tokens.text(*index), "if" | "for" | "case" | "&&" | "||"));
    function.cyclomatic += branches.count() as u32;
    function
}

/// Looks in the comments on the token's line, and in those right above it.
fn is_exempt(tokens: &Tokens, index: usize) -> bool {
    let mut line = tokens.at(index).line;
    let previous = tokens.before(index).line.min(line - 1);
    let reached = tokens.comments.partition_point(|it| it.line <= line);
    let attached = tokens.comments[..reached].iter().rev().take_while(|comment| {
        let touches = comment.last_line + 1 >= line && comment.line > previous;
        line = comment.line;
        touches
    });
    attached.map(|comment| comment.text).any(is_directive)
}

fn is_directive(comment: &str) -> bool {
    let linters = comment.trim_start_matches(['/', ' ']).strip_prefix("nolint:");
    let linters = linters.and_then(|list| list.split("//").next());
    comment.split_whitespace().next() == Some("//gocyclo:ignore")
        || linters.is_some_and(|list| list.split(',').any(|name| name.trim() == "gocyclo"))
}
