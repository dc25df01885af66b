//! A file for each output. Each turns data into text, and prints nothing itself.

pub mod diagnostics;
pub mod explain;
mod figure;
pub mod github;
mod grades;
pub mod hook;
pub mod html;
pub mod junit;
mod outline;
pub mod plan;
pub mod progress;
pub mod status;
pub mod style;
mod summary;
pub mod terminal;
pub mod trace;

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

impl From<crate::model::Rule> for quick_junit::XmlString {
    fn from(rule: crate::model::Rule) -> Self {
        rule.id().into()
    }
}
