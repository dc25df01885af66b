//! The file that `--html` writes. What it looks like is tested in a browser, in `board/tests`.

use serde_json::{Value, json};

use crate::project::{Project, lint};

fn embedded(project: &Project) -> Value {
    let page = project.read("page.html");
    let (_, rest) = page.split_once(r#"<script id="run" type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn it_replaces_only_a_report() {
    let project = Project::enhanced().task("T1", lint("true")).file("index.html", "<!doctype html>\n<p>Mine");

    project.run(&["--html", "index.html"]).exits(2).says("is no earlier report");
    assert_eq!(project.read("index.html"), "<!doctype html>\n<p>Mine");

    project.run(&["--html", "page.html"]).exits(0);
    project.run(&["--html", "page.html", "--no-such-flag"]).exits(2);
    assert_eq!(embedded(&project)["verdict"]["conclusion"], "error");
}

#[test]
fn it_is_no_part_of_the_change_that_it_shows() {
    let block = json!({"files": ["."], "checks": {"lint": "echo ran >> $OUT/log"}});
    let project = Project::enhanced().task("T1", block).file("old.txt", "one\r\ntwo\r\nthree\r\n").commit().branch();
    project.git(&["mv", "old.txt", "new.txt"]);
    project.write("new.txt", "one\r\ntwo\r\nthree\r\nfour\r\n");

    for _ in 0..2 {
        project.run(&["--since", "main", "--html", "page.html"]).exits(0);
    }

    let patch = "@@ -1,3 +1,4 @@\n one\n two\n three\n+four\n";
    assert_eq!(
        embedded(&project)["details"]["files"],
        json!([{"path": "new.txt", "patch": patch, "note": "renamed from old.txt"}])
    );
    assert_eq!(project.log(), ["ran"]);
}
