//! Keeps track of the function that a walk over a tree is in.

use crate::model::Function;

#[derive(Default)]
pub struct Scopes {
    functions: Vec<Function>,
    /// The depth of the node that opened each scope, and its function if it has one.
    open: Vec<(usize, Option<usize>)>,
}

impl Scopes {
    /// Ends the scopes that a node at `depth` is outside of.
    pub fn move_to(&mut self, depth: usize) {
        while self.open.pop_if(|(opened, _)| *opened >= depth).is_some() {}
    }

    /// What lies below `depth` now counts toward `function`, or toward nothing.
    pub fn enter(&mut self, depth: usize, function: Option<Function>) {
        let index = function.is_some().then_some(self.functions.len());
        self.functions.extend(function);
        self.open.push((depth, index));
    }

    /// What lies below `depth` now counts toward the scope around the current one.
    pub fn step_out(&mut self, depth: usize) {
        let outer = self.open.iter().nth_back(1).and_then(|(_, function)| *function);
        self.open.push((depth, outer));
    }

    pub fn add(&mut self, branches: usize) {
        if let Some((_, Some(index))) = self.open.last() {
            self.functions[*index].cyclomatic += branches as u32;
        }
    }

    pub fn into_functions(self) -> Vec<Function> {
        self.functions
    }
}
