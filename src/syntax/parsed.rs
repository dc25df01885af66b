//! A file's text, and its tree once something asks for it.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use big_code_analysis::tree_sitter::{self, ParseOptions, ParseState};

use super::{Grammar, Node, Support, Tree, Unsupported, recent};

/// The largest source file that is read for its syntax.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;

/// Recovery from errors can take quadratic time on text that is not source at all.
const MAX_PARSE_TIME: Duration = Duration::from_secs(10);

/// How a language's files become trees.
#[derive(Clone, Copy)]
pub struct Parser {
    pub grammar: Grammar,
    /// A better tree for text in which the grammar found errors, with every byte in its place.
    pub retry: fn(Grammar, &[u8]) -> Option<Tree>,
    pub embedded: Option<EmbeddedCode>,
}

/// For a file that holds code among other text: its grammar, and the text as code alone, with every byte in its place.
type EmbeddedCode = fn(&[u8]) -> Support<(Grammar, Vec<u8>)>;

impl Parser {
    pub fn new(grammar: Grammar) -> Self {
        Self { grammar, retry: |_, _| None, embedded: None }
    }

    fn parse(self, text: &[u8]) -> Option<Tree> {
        let tree = parse_with(self.grammar, text)?;
        if !tree.root_node().has_error() {
            return Some(tree);
        }
        (self.retry)(self.grammar, text).or(Some(tree))
    }
}

pub struct Parsed {
    path: String,
    text: Vec<u8>,
    parser: Option<Parser>,
    tree: OnceLock<Support<Tree>>,
    line_starts: OnceLock<Vec<usize>>,
    shares_tree: bool,
}

impl Parsed {
    pub fn new(path: &str, text: Vec<u8>, parser: Option<Parser>) -> Self {
        Self {
            path: path.to_owned(),
            text,
            parser,
            tree: OnceLock::new(),
            line_starts: OnceLock::new(),
            shares_tree: true,
        }
    }

    /// For a pass over many files, whose trees no later step will ask for.
    pub fn for_one_use(self) -> Self {
        Self { shares_tree: false, ..self }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn text_of(&self, node: Node) -> Cow<'_, str> {
        super::text_of(node, &self.text)
    }

    /// Broken source still gives a tree, with error nodes in it.
    pub fn tree(&self) -> Support<&Tree> {
        self.tree.get_or_init(|| self.make_tree()).as_ref().map_err(Unsupported::clone)
    }

    pub fn root(&self) -> Support<Node<'_>> {
        Ok(self.tree()?.root_node())
    }

    /// The line that holds a byte, from 1.
    pub fn line_of(&self, byte: usize) -> u32 {
        let starts = self.line_starts.get_or_init(|| memchr::memchr_iter(b'\n', &self.text).map(|at| at + 1).collect());
        starts.partition_point(|start| *start <= byte) as u32 + 1
    }

    pub fn lines_of(&self, bytes: &Range<usize>) -> RangeInclusive<u32> {
        let last_byte = bytes.end.saturating_sub(1).max(bytes.start);
        self.line_of(bytes.start)..=self.line_of(last_byte)
    }

    /// Refuses text whose lines or tokens would be miscounted.
    pub fn check_readable(&self) -> Support<()> {
        let text = self.text();
        let reason = if text.len() > MAX_SOURCE_BYTES {
            format!("it is larger than {} MiB", MAX_SOURCE_BYTES >> 20)
        } else if text.iter().take(4).any(|byte| *byte == 0) {
            "it is binary or UTF-16; save it as UTF-8".to_owned()
        } else if !text.contains(&b'\n') && text.contains(&b'\r') {
            "its lines end in CR alone; save it with LF or CRLF".to_owned()
        } else {
            return Ok(());
        };
        Err(Unsupported::new(1, reason))
    }

    fn make_tree(&self) -> Support<Tree> {
        let parser = self.parser.ok_or_else(|| Unsupported::file_type(&self.path))?;
        self.check_readable()?;
        let embedded = parser.embedded.map(|code_in| code_in(&self.text)).transpose()?;
        let (grammar, code) =
            embedded.as_ref().map_or((parser.grammar, &self.text), |(grammar, code)| (*grammar, code));
        let parse = || Parser { grammar, ..parser }.parse(code);
        let tree = recent::tree(grammar, code, self.shares_tree, parse);
        tree.ok_or_else(|| Unsupported::new(1, format!("it takes over {} s to parse", MAX_PARSE_TIME.as_secs())))
    }
}

/// `None` past the limit of time.
pub fn parse_with(grammar: Grammar, text: &[u8]) -> Option<Tree> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&grammar.language()?).ok()?;
    let deadline = Instant::now() + MAX_PARSE_TIME;
    let mut in_time = |_: &ParseState| {
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    let mut read = |offset, _| text.get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}
