//! Comments and attributes that switch off a linter, a type checker or coverage.

use crate::syntax::{self, Node};

/// In lower case and without spaces.
const DIRECTIVES: &str = "nolint lint:ignore lint:file-ignore gocyclo:ignore nosec revive:disable coverage-ignore noqa \
    ruff:noqa flake8:noqa type:ignore pyright:ignore mypy:ignore-errors pylint:disable pylint:skip-file pragma:nocover \
    pragma:nobranch eslint-disable oxlint-disable biome-ignore tslint:disable deno-lint-ignore @ts-ignore @ts-nocheck \
    @ts-expect-error istanbulignore c8ignore v8ignore node:coveragedisable node:coverageignore nosonar nopmd \
    checkstyle:off lcov_excl grcov_excl rubocop:disable :nocov: shellcheckdisable";
const ATTRIBUTES: [&str; 6] =
    ["allow(", "expect(", "coverage(off)", "tarpaulin_include", "@SuppressWarnings", "@SuppressFBWarnings"];

pub fn suppresses(node: Node, text: &[u8]) -> bool {
    let compact = || syntax::text_of(node, text).split_whitespace().collect::<String>();
    match node.kind() {
        "attribute_item" | "inner_attribute_item" | "annotation" => {
            let written = compact();
            ATTRIBUTES.iter().any(|attribute| written.split('"').next().is_some_and(|it| it.contains(attribute)))
        }
        // A directive starts its comment; elsewhere it is prose about one.
        kind if kind.ends_with("comment") => compact()
            .to_lowercase()
            .split(['#', '/', '*'])
            .any(|part| DIRECTIVES.split(' ').any(|directive| part.starts_with(directive))),
        _ => false,
    }
}
