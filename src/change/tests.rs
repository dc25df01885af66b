//! Whose lines, on real repositories.

use std::path::Path;

use super::*;
use crate::{formats, git};

/// Paths with their content; an empty one is removed.
type Edits<'a> = &'a [(&'a str, &'a str)];
const LIST: &str = "specs/001-shop/tasks.md";

fn write(root: &Path, edits: Edits) {
    for (path, content) in edits {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if content.is_empty() { fs::remove_file(path) } else { fs::write(path, content) }.unwrap();
    }
}

/// The change, and today's tasks.
fn change(base: Edits, edits: Edits) -> (Change, Vec<Task>) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    write(&root, base);
    for step in [&["init", "-q"][..], &["add", "-A"]] {
        git::run(&root, step, &[]).unwrap();
    }
    let commit = String::from_utf8(git::run(&root, &["write-tree"], &[]).unwrap()).unwrap().trim().to_owned();
    write(&root, edits);
    let load = |tree: &Tree| -> Vec<Spec> {
        formats::discover(tree, &Config::load(tree, None, &mut Vec::new()), None)
            .read()
            .iter()
            .map(|source| source.load(tree, &mut Vec::new()))
            .collect()
    };
    let difference = git::changes_since(&root, &commit).unwrap();
    let (earlier, tree) = (Tree::at_base(&root, &difference), Tree::on_disk(&root));
    let base = Base { name: "main".to_owned(), commit, head_to_remember: None };
    let before =
        Before { base, difference, settings: Config::load(&earlier, None, &mut Vec::new()), specs: load(&earlier) };
    let specs = load(&tree);
    let after = After {
        tree: &tree,
        specs: &specs,
        other_specs: Vec::new(),
        spec_folders: vec!["specs/001-shop"],
        is_output: &|path| path == LIST,
        is_named: &|_, _| false,
    };
    let change = Change::new(before, after);
    // Read while the folder is there.
    change.work.iter().for_each(|path| _ = change.diff(path));
    (change, specs.into_iter().flat_map(|spec| spec.tasks).collect())
}

/// Each task's files, and then the run's, when these tasks are ticked and these files are added.
fn owners(titles: &[&str], files: &[&str]) -> Vec<String> {
    let open: String = titles.iter().enumerate().map(|(at, title)| format!("- [ ] T00{at} {title}\n")).collect();
    let ticked = open.replace("[ ]", "[x]");
    let edits: Vec<_> = files.iter().map(|file| (*file, "x = 1\n")).chain([(LIST, &*ticked)]).collect();
    let (change, tasks) = change(&[(LIST, &open), ("old.py", "y = 1\n")], &edits);
    let list = |files: &Paths| files.iter().cloned().collect::<Vec<_>>().join(" ");
    let of_task = |task: &Task| list(&change.of(task).owned) + if change.of(task).is_shared { ", shared" } else { "" };
    tasks.iter().map(of_task).chain([list(&change.left_to_run)]).collect()
}

#[test]
fn a_file_that_a_task_names_is_not_also_its_folders() {
    let owners = owners(
        &["Tax in src/tax.py", "The rest in `src/`"],
        &["src/tax.py", "src/fee.py", "src/test_tax.py", "lone.py"],
    );
    assert_eq!(owners, ["src/tax.py", "src/fee.py", "lone.py"]);
}

#[test]
fn what_is_left_goes_to_the_tasks_that_name_no_changed_source() {
    let files = ["tax.py", "fee.py", "notes.md"];
    assert_eq!(owners(&["Tax in tax.py", "Fees"], &files), ["tax.py", "fee.py", ""]);
    assert_eq!(
        owners(&["Tax in tax.py", "Fees", "Mend old.py"], &files),
        ["tax.py", "fee.py, shared", "fee.py, shared", ""]
    );
    assert_eq!(owners(&["Tax in tax.py", "Round in tax.py"], &files), ["tax.py, shared", "tax.py, shared", "fee.py"]);
}

#[test]
fn an_id_that_stands_for_other_work_is_newly_done_and_a_corrected_title_is_not() {
    let before = "- [x] T001 Add the priority field\n- [x] T002 Sum teh cart\n- [x] T003 Mail it\n";
    let after = "- [x] T001 Add the status field\n- [x] T002 Sum the cart\n- [x] T003 Mail it at once\n";
    let (change, tasks) = change(&[(LIST, before)], &[(LIST, after)]);
    assert_eq!(tasks.iter().map(|task| change.of(task).is_newly_done).collect::<Vec<_>>(), [true, false, false]);
    assert_eq!(change.product().count(), 0);
}

#[test]
fn a_file_that_was_moved_and_edited_keeps_its_old_lines() {
    let (open, ticked) = ("- [ ] T001 Move it to b.py\n", "- [x] T001 Move it to b.py\n");
    let base = [(LIST, open), ("a.py", "a = 1\nb = 2\nc = 3\n")];
    let (change, tasks) =
        change(&base, &[(LIST, ticked), ("a.py", ""), ("b.py", "z = 0\r\na = 1\r\nb = 2\r\nc = 3\r\n")]);
    assert_eq!(change.diff("b.py").unwrap().lines, [1].into());
    assert_eq!((change.path_now("a.py"), change.line_now("a.py", 3)), ("b.py", Some(4)));
    assert_eq!(Vec::from_iter(change.of(&tasks[0]).owned.iter()), ["a.py", "b.py"]);
}
