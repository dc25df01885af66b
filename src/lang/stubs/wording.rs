//! What a message or a comment says: that code is yet to come, is left to a subclass, or is refused for good.

pub const UNWRITTEN: [&str; 8] = [
    "not implemented",
    "not yet implemented",
    "unimplemented",
    "implement me",
    "implement this",
    "to be implemented",
    "will be implemented",
    "not supported yet",
];

const FOR_NOW: &str = "yet, for now, later, soon, todo, fixme, wip, stub, will be, to be implemented in";
const PLATFORMS: &str = "platform, platforms, windows, linux, macos, darwin, unix, wasm, plan9, android, ios";
const REFUSALS: &str = "unsupported, support, supported, supports, cannot, can not, can t, does not, doesn t, \
    do not, don t, should not, has no, have no, no longer, never, must, only, readonly, immutable, instead, \
    deprecated, requires, unavailable, not available, not allowed, not permitted, not possible, not applicable, \
    not needed, not used, not found, unreachable, by design, intentionally, deliberately, not implemented on, \
    not implemented for, not implemented by, not implemented in, not implemented with, not implemented when, \
    unimplemented on, unimplemented for, not valid, not supposed, not meant, not defined, undefined, unknown";
const HEIRS: &str = "subclass, subclasses, sub class, sub classes, derived class, derived classes, child class, \
    child classes, implementations, implementers, implementors";
const LEFT_OPEN: &str = "abstract method, abstract function, abstract property, abstract class, abstract base, \
    is abstract, pure virtual, be overridden, be overriden, be subclassed, overridden by, overridden in, \
    override this, override it, override me, override in, override to, must override, should override, \
    subclass this, subclass it";
const BASE: &str = "base class, abstract interface, common interface, mixin class";

/// Lower-case words less articles, with a space on either side of each.
struct Prose(String);

impl Prose {
    fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        let words: Vec<_> = words.filter(|word| !["", "a", "an", "the"].contains(word)).collect();
        Self(format!(" {} ", words.join(" ")))
    }

    fn has(&self, phrases: &str) -> bool {
        phrases.split(", ").any(|phrase| self.0.contains(&format!(" {phrase} ")))
    }

    fn opens_with(&self, phrases: &str) -> bool {
        phrases.split(", ").any(|phrase| self.0.starts_with(&format!(" {phrase} ")))
    }

    fn leaves_it_open(&self) -> bool {
        let is_their_job = |heir: &str| {
            ["by", "in", "for", "to"].iter().any(|word| self.has(&format!("{word} {heir}")))
                || ["must", "should", "may", "can", "need", "have", "will", "implement", "override", "provide"]
                    .iter()
                    .any(|word| self.has(&format!("{heir} {word}")))
        };
        self.has(LEFT_OPEN)
            || (self.opens_with("abstract") && !self.opens_with("abstract of, abstract syntax"))
            || HEIRS.split(", ").any(is_their_job)
    }
}

/// "Not implemented on Windows" states a limit, and promises nothing.
pub fn gives_lasting_reason(message: &str) -> bool {
    let prose = Prose::new(message);
    [PLATFORMS, HEIRS, "abstract, override"].iter().any(|phrases| prose.has(phrases))
        || prose.leaves_it_open()
        || ((prose.has(REFUSALS) || prose.opens_with("use")) && !prose.has(FOR_NOW))
}

/// Not "Returns the abstract of a paper".
pub fn describes_abstract_method(note: &str) -> bool {
    note.contains("@abstract") || Prose::new(note).leaves_it_open()
}

/// Not "The command line interface", nor "An interface to the bank".
pub fn describes_base_class(docstring: &str) -> bool {
    let prose = Prose::new(docstring);
    let openers = "interface, mixin, base for, base of, defines interface, this interface, this mixin";
    prose.leaves_it_open()
        || prose.has(BASE)
        || (prose.opens_with(openers) && !prose.opens_with("interface to, interface with"))
}

/// The byte at which a text first has the words of a stub outside a comment, in any language.
pub fn first_telling_word(text: &[u8]) -> Option<usize> {
    const SIGNS: [&str; 8] =
        ["notimplemented", "not_implemented", "\"todo\"", "\"todo:", "'todo'", "'todo:", "= ???", "\"stub\""];
    let mut start = 0;
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        let words = String::from_utf8_lossy(line).trim_start().to_ascii_lowercase();
        let is_comment = ["#", "//", "/*", "*", "--", ";"].iter().any(|opener| words.starts_with(opener));
        if !is_comment && UNWRITTEN.iter().chain(&SIGNS).any(|sign| words.contains(sign)) {
            return Some(start);
        }
        start += line.len();
    }
    None
}

/// Whether a comment promises the code around it. One about tidying up, or about a setting, does not.
pub fn promises_code(comment: &str) -> bool {
    let asides =
        "remove, delete, drop, deprecate, deprecated, rename, move, configurable, config, docs, document, docstring";
    let written = comment.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    let prose = Prose::new(comment);
    let is_note = ["TODO", "FIXME", "todo:", "Todo:"].iter().any(|start| written.starts_with(start))
        || prose.opens_with("placeholder implementation, not implemented yet, not yet implemented");
    is_note && (prose.has("implement") || !prose.has(asides))
}
