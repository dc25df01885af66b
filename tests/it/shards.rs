//! `--shard` and `--from-evidence`.

use serde_json::json;

use crate::project::{Project, Run, lint};

fn sharded() -> Project {
    let coverage = json!({"command": "printf 'SF:a.py\\nDA:1,1\\nend_of_record\\n' > lcov.info", "report": "lcov.info", "min": 100});
    let project = Project::enhanced()
        .file("a.py", "print(1)\n")
        .task("T0", json!({"files": ["a.py"], "checks": {"coverage": coverage}}));
    let project = (1..5)
        .fold(project, |project, n| {
            project.task(&format!("T{n}"), lint(&format!("echo {n} >> $OUT/log; test {n} != 3")))
        })
        .commit();
    project.run(&["--shard", "1/2", "--evidence", "parts/1.json"]).exits(0);
    project.run(&["--shard", "2/2", "--evidence", "parts/2.json"]).exits(0);
    project
}

#[test]
fn the_parts_are_judged_in_another_checkout_and_nothing_runs_twice() {
    let project = sharded();
    project.git(&["clone", "-q", ".", "../judge"]);
    let run = project
        .verify(&["-C", "../judge", "--from-evidence", "../project/parts/2.json", "../project/parts/1.json"])
        .exits(1);
    assert_eq!(run.results(), ["pass", "pass", "pass", "fail", "pass"]);
    assert_eq!((&run.check("T0", "coverage")["value"], project.log().len()), (&json!(100.0), 4));
}

#[test]
fn evidence_that_is_missing_repeated_broken_or_of_other_sources_is_refused() {
    let project = sharded().file("junk.json", "{}");
    let judge = |parts: &[&str]| project.run(&[&["--from-evidence"], parts].concat()).exits(2);
    judge(&["parts/1.json"]).says("shard 2/2 is missing");
    judge(&["parts/1.json", "parts/1.json"]).says("given twice");
    judge(&["parts/1.json", "junk.json"]).says("no evidence file");
    project.write("a.py", "print(2)\n");
    judge(&["parts/1.json", "parts/2.json"]).says("other sources");
    project.run(&["--shard", "3/2", "--evidence", "x"]).exits(2);
}

#[test]
fn a_report_that_the_tests_write_travels_with_the_evidence() {
    let tests = "printf 'SF:a.py\\nDA:1,1\\nDA:2,0\\nend_of_record\\n' > c.info";
    let checks = json!({"tests": tests, "coverage": {"min": 50, "report": "c.info"}});
    let project =
        Project::enhanced().file("a.py", "a()\nb()\n").task("T1", json!({"files": ["a.py"], "checks": checks}));
    let project = project.commit();
    project.run(&["--shard", "1/1", "--evidence", "../part.json"]).exits(0);
    project.remove("c.info");

    assert_eq!(project.verify(&["--from-evidence", "../part.json"]).exits(0).check("T1", "coverage")["value"], 50.0);
}

#[test]
fn evidence_is_refused_after_a_mode_a_link_or_a_submodule_changed() {
    let changes = ["chmod +x v1/t.sh", "ln -sfn v2 current", "echo 2 >nested/a.py", "echo 2 >tracked.log"];
    for change in changes {
        let project = Project::enhanced().file("v1/t.sh", "").file("v2/t.sh", "").file("tracked.log", "1");
        let shell = |project: &Project, line: &str| Run::of(project.program("sh").args(["-ec", line])).exits(0);
        shell(&project, "ln -s v1 current");
        let project = project.task("T1", lint("true")).commit().file(".gitignore", "*.log\n").file("nested/a.py", "1");
        project.git(&["init", "-q", "nested"]);
        project.run(&["--shard", "1/1", "--evidence", "../part.json"]).exits(0);
        shell(&project, "chmod g+w v1/t.sh");
        project.run(&["--no-write", "--from-evidence", "../part.json"]).exits(0);
        shell(&project, change);
        project.run(&["--no-write", "--from-evidence", "../part.json"]).exits(2).says("other sources");
    }
}
