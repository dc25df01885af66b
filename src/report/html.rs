//! The page: one file that holds the run, and the script and styles that show it. Their source is in `board/`.

use serde::Serialize;
use serde_json::json;

use crate::model::Verdict;
use crate::workspace::PAGE_OPENING;

const SCRIPT: &str = include_str!("../../board/dist/page.js");
const STYLES: &str = include_str!("../../board/dist/page.css");
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/// A run that ended early has no `details`. `text` is the terminal's report, for a viewer that runs no script.
pub fn render(verdict: &Verdict, details: Option<&impl Serialize>, text: &str) -> String {
    // Without a `<`, nothing that a user wrote can end the element.
    let data = json!({"verdict": verdict, "details": details}).to_string().replace('<', r"\u003c");
    let text = quick_xml::escape::escape(anstream::adapter::strip_str(text).to_string());
    format!(
        r#"{PAGE_OPENING}
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>autospec verify</title>
<style>{STYLES}</style>
</head>
<body>
<div id="root"><pre class="plain-report">{text}</pre></div>
<script id="run" type="application/json">{data}</script>
<script>{SCRIPT}</script>
</body>
</html>
"#
    )
}
