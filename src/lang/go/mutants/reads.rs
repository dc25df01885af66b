//! Go refuses a variable or an import that nothing reads. This tells which code can go without leaving one.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::syntax::{Node, Parsed, Step, children, field, walk};

#[derive(Default)]
pub struct Reads {
    declarations: Vec<Declaration>,
    /// The declaration that is read at each byte.
    by_place: BTreeMap<usize, usize>,
    /// Those in sight for each name, innermost last.
    visible: HashMap<String, Vec<usize>>,
}

struct Declaration {
    /// The bytes in which its name means it.
    scope: Range<usize>,
    must_be_read: bool,
    reads: usize,
}

impl Reads {
    pub fn of(root: Node, file: &Parsed) -> Self {
        let mut reads = Self::default();
        walk(root, |node, ancestors| {
            match node.kind() {
                "import_spec" => {
                    reads.declare(import_name(node, file), 0..root.end_byte(), true);
                    return Step::Over;
                }
                "identifier" | "package_identifier" => reads.name(node, ancestors, file),
                _ => {}
            }
            Step::Into
        });
        reads
    }

    /// Whether all that the node reads is also read outside it.
    pub fn can_lose(&self, node: Node) -> bool {
        let mut inside: HashMap<usize, usize> = HashMap::new();
        self.by_place.range(node.byte_range()).for_each(|(_, read)| *inside.entry(*read).or_default() += 1);
        inside.into_iter().all(|(at, count)| {
            let declaration = &self.declarations[at];
            !declaration.must_be_read || declaration.reads > count || declaration.scope.start > node.start_byte()
        })
    }

    fn name(&mut self, name: Node, ancestors: &[Node], file: &Parsed) {
        let text = file.text_of(name).into_owned();
        let [.., holder, parent] = ancestors else { return };
        let is_target = ["left", "alias"].iter().any(|side| holder.child_by_field_name(side) == Some(*parent))
            && parent.kind() == "expression_list";
        let has_token = |token: &str| holder.children(&mut holder.walk()).any(|child| child.kind() == token);
        if parent.kind().ends_with("parameter_declaration") {
            let function = ancestors.iter().rev().nth(2).unwrap_or(holder);
            self.declare(text, name.end_byte()..function.end_byte(), false);
        } else if parent.kind() == "var_spec" {
            let end = scope_end(ancestors);
            self.declare(text, parent.end_byte()..end.unwrap_or(usize::MAX), end.is_some());
        } else if is_target && has_token(":=") {
            let head = holder.child_by_field_name("value").unwrap_or(*holder);
            self.declare(text, head.end_byte()..scope_end(ancestors).unwrap_or(usize::MAX), true);
        } else if !(is_target && has_token("=")) {
            self.read(&text, name.start_byte());
        }
    }

    /// `:=` keeps a variable that its scope already has.
    fn declare(&mut self, name: String, scope: Range<usize>, must_be_read: bool) {
        let visible = self.visible.entry(name).or_default();
        while visible.pop_if(|at| self.declarations[*at].scope.end < scope.start).is_some() {}
        if visible.last().is_none_or(|at| self.declarations[*at].scope.end != scope.end) {
            visible.push(self.declarations.len());
            self.declarations.push(Declaration { scope, must_be_read, reads: 0 });
        }
    }

    fn read(&mut self, name: &str, place: usize) {
        let mut visible = self.visible.get(name).into_iter().flatten().rev();
        if let Some(&at) = visible.find(|at| self.declarations[**at].scope.contains(&place)) {
            self.declarations[at].reads += 1;
            self.by_place.insert(place, at);
        }
    }
}

/// `None` outside every function.
fn scope_end(ancestors: &[Node]) -> Option<usize> {
    let opens_scope = |node: &&Node| {
        let kind = node.kind();
        ["block", "if_statement", "for_statement"].contains(&kind)
            || kind.ends_with("_case")
            || kind.ends_with("switch_statement")
    };
    ancestors.iter().rev().find(opens_scope).map(Node::end_byte)
}

/// Without an alias, it is guessed from the path, as `yaml` from `gopkg.in/yaml.v3`.
fn import_name(spec: Node, file: &Parsed) -> String {
    if children(spec).len() > 1 {
        return field(spec, "name", file.text()).unwrap_or_default().into_owned();
    }
    let path = field(spec, "path", file.text()).unwrap_or_default();
    let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let last = path.trim_matches(['"', '`']).rsplit('/').find(|part| !is_version(part)).unwrap_or_default();
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or_default().to_owned()
}
