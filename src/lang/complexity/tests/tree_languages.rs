use super::{assert_counts, spans};

#[test]
fn python_branches() {
    let cases = [
        ("if a and b or c: pass\n    elif d: pass\n    else: pass", 5),
        ("for x in y: pass\n    else: pass\n    while a: pass", 4),
        ("try: pass\n    except A: pass\n    except B: pass\n    else: pass", 4),
        ("try: pass\n    except* A: pass", 2),
        ("return [x for x in y if a if b], lambda: a if b else c", 5),
        ("assert a and b\n    with a: f'{a or b}'", 3),
        ("match x:\n        case 1 if a: pass\n        case _: pass", 2),
        ("match x:\n        case a, b: pass\n        case a.b: pass", 3),
    ];
    for (body, count) in cases {
        let source = format!("@mark(a or b)\ndef f(x=a or b):\n    {body}\n");
        assert_counts("a.py", &source, &format!("f:{count}"));
    }
}

#[test]
fn a_nested_def_stands_alone() {
    let source = "class A:
    class B:
        @property
        async def method(self):
            def inner():
                if a: pass
            return inner
            # A note.

";
    assert_counts("a.py", source, "B.method:1 method.inner:2");
    assert_eq!(spans("a.py", source), [(4, 4), (5, 2)]);
}

#[test]
fn javascript_branches() {
    let cases = [
        ("if (a && b || c) {} else if (d ?? e) {}", 6),
        ("for (;;) {} for (x of y) {} do {} while (a); try {} catch {}", 5),
        ("switch (x) { case 1: case 2: default: }", 3),
        ("a ||= b ? c?.d : e?.(); p.catch(x.if)", 5),
        ("const { a = 1, b: [c = 2] } = x", 3),
    ];
    for path in ["a.js", "a.ts", "a.tsx"] {
        for (body, count) in cases {
            let source = format!("function f(x = 1) {{\n{body}\n}}");
            assert_counts(path, &source, &format!("f:{}", count + 1));
        }
    }
}

#[test]
fn every_javascript_function_stands_alone() {
    let source = "const view = () => <p>it's {xs.map(x => x && 1)}</p>;
exports.a = function* () { return { 'b': async () => {}, [c ? d : e]() {} } };
class A { plain = 1; chosen = a || b; static { if (a) {} } get #x() {} }
";
    let expected = "view:1 <anonymous>:2 exports.a:2 b:1 [c ? d : e]:1 \
        class field initializer:2 class static block:2 #x:1";
    for path in ["a.jsx", "a.tsx"] {
        assert_counts(path, source, expected);
        assert_eq!(spans(path, "class A {\n@mark\nf() {\n}\n}"), [(3, 2)]);
    }
}

#[test]
fn newer_typescript_hides_nothing() {
    let cases = [
        "interface Box<in out T, out U> { a: T }",
        "interface Map {\n  <A>(a: A): A\n  /** Two. */\n  <A, B>(a: A): B\n}",
        "interface Parameter {\n  name: string\n  in: 'query'\n}",
        "type Hint = `use \\`{ ${T} }\\``",
        "export { g as if }",
        "let part: import('./a.ts').Part<'b', [], { c: 1 }>",
        "export type * as types from 'a'",
        "import defer * as a from 'a'",
        "import a from 'a' with { type: 'json' }",
        "export { a } from 'a' with { type: 'json' }",
        "for (await using x of y) {}",
        "class A { static accessor x = 1; declare readonly y: import('a').B<C>[] }",
        "const a = g<typeof import('a')>('a') satisfies B",
    ];
    for case in cases {
        let source = format!("{case}\nexport function f(a: A) {{ if (a) {{}} }}\n");
        assert_counts("a.ts", &source, "f:2");
    }
    assert_counts("a.d.ts", "export default function (): { a: 1 };", "");
    assert_counts("flow.js", "function f(a: ?A = 1): Array<B> { if (a) {} }", "f:3");
}

#[test]
fn newer_python_hides_nothing() {
    let cases = [
        "def f[T = int, *Ts = *tuple[int]](a):\n    if a: pass",
        "class A[T = int]: pass\ntype B[T = int] = T\ndef f(a):\n    if a: pass",
        "lazy import json\nlazy from a import b\ndef f(a):\n    if a: pass",
        "def f(a):\n    return [*x for x in a]",
        "def f(a):\n    x = (a.\n  b +\n  c)\n    if a: pass",
        "def f(a):\n    return {**x for x in a}",
        "def f(a):\n    try: t'{a}' + f'{a['b']}'\n    except A, B: pass",
    ];
    for source in cases {
        assert_counts("a.py", source, "f:2");
    }
}

#[test]
fn other_languages_are_measured_too() {
    let cases = [
        ("a.kt", "fun f(a: Boolean) {\n    if (a) g()\n}\n"),
        ("a.rb", "def f(a)\n  g if a\nend\n"),
        ("a.php", "<?php\nfunction f($a) { if ($a) {} }\n"),
        ("a.lua", "function f(a)\n  if a then g() end\nend\n"),
        ("a.sh", "f() {\n  if a; then g; fi\n}\n"),
    ];
    for (path, source) in cases {
        assert_counts(path, source, "f:2");
    }
}
