//! Puts many mutants into one file: each in its own copy of its function, which a variable chooses at run time.
//!
//! A copy is the very text that patching would give, so it does the same, and fails to compile for the same reasons.
//! The unbroken function becomes a copy too, so that the run without a mutant tests the whole device.

use std::collections::BTreeMap;
use std::ops::Range;

use super::is_function;
use crate::lang::go::runner::edits::{apply, imports};
use crate::model::Replacement;
use crate::syntax::{Node, Parsed, Step, children, line, walk};

/// Holds the number of the mutant that is switched on.
pub const SWITCH_VARIABLE: &str = "AUTOSPEC_GO_MUTANT";
/// The compiler takes each copy for a file in a folder of this name, with the mutant's number after it.
const FOLDER: &str = "autospec-mutant-";

/// It has no initializer, so that it does not alter the order in which the package's variables are set.
const RUNTIME: &str = r#"
var PREFIXknown bool
var PREFIXvalue string

//go:norace
func PREFIXmutant() string {
	if !PREFIXknown {
		PREFIXvalue, _ = PREFIXsyscall.Getenv("VARIABLE")
		PREFIXknown = true
	}
	return PREFIXvalue
}

var _ = PREFIXmutant()
"#;

pub struct SwitchedFile {
    pub text: Vec<u8>,
    /// The mutants that it holds.
    pub numbers: Vec<usize>,
}

/// `file_number` tells the file from the others of its package. A mutant outside every function is left out.
pub fn switched(file: &Parsed, file_number: usize, mutants: &[(usize, &Replacement)]) -> Option<SwitchedFile> {
    let root = file.root().ok().filter(|root| !root.has_error())?;
    let prefix = format!("_autospec_switch{file_number}_");
    let mut edits = vec![imports(root, &prefix, &["syscall"])?];
    let mut tail = RUNTIME.replace("PREFIX", &prefix).replace("VARIABLE", SWITCH_VARIABLE).into_bytes();
    let mut numbers = Vec::new();
    let by_start: BTreeMap<_, _> = mutants.iter().map(|(number, edit)| ((edit.range.start, *number), *edit)).collect();
    walk(root, |node, _| {
        let Some(body) = node.child_by_field_name("body").filter(|_| is_function(&node)) else { return Step::Into };
        let inside = by_start.range((body.start_byte(), 0)..(body.end_byte(), 0));
        let own: Vec<(usize, &Replacement)> = inside.map(|((_, number), edit)| (*number, *edit)).collect();
        if !own.is_empty() && !depends_on_its_caller(body, file) {
            let function = CopiedFunction::new(file, node, body, &prefix);
            edits.extend(function.dispatcher(own.iter().map(|(number, _)| *number)));
            tail.extend(function.copy(None));
            own.iter().for_each(|mutant| tail.extend(function.copy(Some(*mutant))));
            numbers.extend(own.iter().map(|(number, _)| number));
        }
        Step::Over
    });
    Some(SwitchedFile { text: [apply(file.text(), edits), tail].concat(), numbers })
}

/// The mutants in whose copies the compiler found errors.
pub fn blamed(build_output: &str) -> Vec<usize> {
    let number = |line: &str| line.split_once(".go:")?.0.split_once(FOLDER)?.1.split('/').next()?.parse().ok();
    build_output.lines().filter(|line| !line.starts_with('\t')).filter_map(number).collect()
}

/// `recover` works only in the function that was deferred, and `runtime.Caller` counts frames.
fn depends_on_its_caller(body: Node, file: &Parsed) -> bool {
    let mut found = false;
    walk(body, |node, ancestors| {
        let callee = node.child_by_field_name("function").map(|callee| file.text_of(callee)).unwrap_or_default();
        found |= callee.starts_with("runtime.Caller") || (callee == "recover" && !ancestors.iter().any(is_function));
        Step::Into
    });
    found
}

struct CopiedFunction<'a> {
    file: &'a Parsed,
    function: Node<'a>,
    body: Node<'a>,
    prefix: &'a str,
    /// Give a name to each parameter that has none, so that it can be passed on.
    namings: Vec<Replacement>,
    /// What stands before and after a copy's name in a call of it.
    call: (String, String),
}

impl<'a> CopiedFunction<'a> {
    fn new(file: &'a Parsed, function: Node<'a>, body: Node<'a>, prefix: &'a str) -> Self {
        let mut copied = Self { file, function, body, prefix, namings: Vec::new(), call: Default::default() };
        let receiver = copied.names_in("receiver").pop().map(|name| name + ".").unwrap_or_default();
        let types = Some(copied.names_in("type_parameters")).filter(|types| !types.is_empty());
        let types = types.map(|types| format!("[{}]", types.join(", "))).unwrap_or_default();
        let has_results = function.child_by_field_name("result").is_some_and(|result| file.text_of(result) != "()");
        let verb = if has_results { "return " } else { "" };
        copied.call = (format!("{verb}{receiver}"), format!("{types}({})", copied.names_in("parameters").join(", ")));
        copied
    }

    /// The names that one of its lists declares, as arguments.
    fn names_in(&mut self, list: &str) -> Vec<String> {
        let mut arguments = Vec::new();
        for declaration in self.function.child_by_field_name(list).map(children).unwrap_or_default() {
            let names: Vec<Node> = declaration.children_by_field_name("name", &mut declaration.walk()).collect();
            if names.is_empty() {
                arguments.push(self.invent_name(declaration.start_byte()..declaration.start_byte()));
            }
            for name in names {
                let text = self.file.text_of(name).into_owned();
                arguments.push(if text == "_" { self.invent_name(name.byte_range()) } else { text });
            }
            if let Some(last) = arguments.last_mut().filter(|_| declaration.kind().starts_with("variadic")) {
                last.push_str("...");
            }
        }
        arguments
    }

    fn invent_name(&mut self, range: Range<usize>) -> String {
        let name = format!("{}argument{}", self.prefix, range.start);
        self.namings.push(Replacement { range, text: format!("{name} ") });
        name
    }

    fn name_of(&self, number: Option<usize>) -> String {
        format!("{}{}_{}", self.prefix, self.function.start_byte(), label(number))
    }

    /// Edits that make the function call one of its copies, and move no line.
    fn dispatcher(&self, numbers: impl Iterator<Item = usize>) -> Vec<Replacement> {
        let call = |number| format!("{}{}{}", self.call.0, self.name_of(number), self.call.1);
        let cases: String = numbers.map(|number| format!("case \"{number}\": {}; ", call(Some(number)))).collect();
        let lines = "\n".repeat(self.body.end_position().row - self.body.start_position().row);
        let text = format!("{{ switch {}mutant() {{ {cases}default: {} }}{lines}}}", self.prefix, call(None));
        self.namings.iter().cloned().chain([Replacement { range: self.body.byte_range(), text }]).collect()
    }

    fn copy(&self, mutant: Option<(usize, &Replacement)>) -> Vec<u8> {
        let (start, number) = (self.function.start_byte(), mutant.map(|(number, _)| number));
        let after_keyword = start + "func".len();
        let name = self.function.child_by_field_name("name").map(|name| name.byte_range());
        let naming = Replacement {
            range: name.unwrap_or(after_keyword..after_keyword),
            text: format!(" {}", self.name_of(number)),
        };
        let from_start = |edit: &Replacement| Replacement {
            range: edit.range.start - start..edit.range.end - start,
            text: edit.text.clone(),
        };
        let edits = [&naming].into_iter().chain(mutant.map(|(_, edit)| edit)).map(from_start).collect();
        let file_name = self.file.path().rsplit('/').next().unwrap_or_default();
        let place = format!("\n//line {FOLDER}{}/{file_name}:{}\n", label(number), line(self.function));
        [place.into_bytes(), apply(&self.file.text()[self.function.byte_range()], edits), b"\n".to_vec()].concat()
    }
}

fn label(number: Option<usize>) -> String {
    number.map_or_else(|| "none".to_owned(), |number| number.to_string())
}
