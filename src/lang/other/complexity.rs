//! Complexity as `big-code-analysis` counts it. A nested function stands alone.

use big_code_analysis::{Ast, FuncSpace, LANG, Metric, MetricsOptions, SpaceKind};

use crate::lang::functions::ANONYMOUS;
use crate::model::Function;
use crate::syntax::Tree;

pub fn functions(grammar: LANG, tree: Tree, text: &[u8]) -> Option<Vec<Function>> {
    let ast = Ast::from_tree_sitter(grammar, tree, text.to_vec(), None).ok()?;
    let only_cyclomatic = MetricsOptions::default().with_only(&[Metric::Cyclomatic]);
    let mut pending = vec![ast.metrics(only_cyclomatic).ok()?];
    let mut functions = Vec::new();
    while let Some(mut space) = pending.pop() {
        pending.extend(space.spaces.drain(..).rev());
        if space.kind == SpaceKind::Function {
            functions.push(function(&space));
        }
    }
    Some(functions)
}

fn function(space: &FuncSpace) -> Function {
    Function {
        name: space.name.as_deref().unwrap_or(ANONYMOUS).to_owned(),
        line: space.start_line as u32,
        lines: (space.end_line.saturating_sub(space.start_line) + 1) as u32,
        cyclomatic: space.metrics.cyclomatic.cyclomatic() as u32,
        exempt: false,
    }
}
