use super::{assert_counts, functions, spans};

#[test]
fn branches_and_closures_count_toward_the_function() {
    let source = r#"package a
func F(c chan int) {
	for range c { if a && b || d {} else {} }
	switch x { case 1, 2: case 3: default: }
	select { case <-c: default: }
	go func() { if a {} }()
	_ = "if" + `for {` + string('"') // if
}
"#;
    assert_counts("a.go", source, "F:9");
}

#[test]
fn methods_are_named_by_their_receiver() {
    let source = "package a
func (s *S[K, V]) A() {}
func (S) B() struct{ x int } { return y }
func C[T interface{ ~int }]() interface{} { return new(42) }
func (s S) Generic[T any]() {}
func InAssembly(x int) int
";
    assert_counts("a.go", source, "(*S).A:1 (S).B:1 C:1 (S).Generic:1");
}

#[test]
fn function_literals_are_named_by_their_variable() {
    let source = "package a
type T func() struct{}
var hook func(int) bool
var ratio = 1.
var f = func() { if a {} }
var (
	unset func()
	command = &Command{Run: func() error { for {} }}
	table = map[string]func() int{\"a\": g, \"b\": func() int { return 1 }}
)
";
    assert_counts("a.go", source, "f:2 command:2 table:1");
}

#[test]
fn lines_run_from_func_to_the_last_brace() {
    let source = "package a\n\n// F is.\nfunc F(\n\ta int,\n) {\n\t_ = `\n`\n}\n";
    assert_eq!(spans("a.go", source), [(4, 6)]);
}

#[test]
fn a_directive_exempts_only_the_function_that_it_is_on() {
    let source = "package a
//gocyclo:ignore
// A is long.
func A() {}
func B() {} //nolint:errcheck,gocyclo // a table
func C() {}
//gocyclo:ignore

func D() {}
//nolint:errcheck // not gocyclo
func E() {}
//nolint:gocyclo
var f = func() {}
";
    let exempt = functions("a.go", source).into_iter().filter(|it| it.exempt);
    assert_eq!(exempt.map(|it| it.name).collect::<Vec<_>>(), ["A", "B", "f"]);
}

#[test]
fn nolint_on_the_package_exempts_the_file() {
    assert!(functions("a.go", "//nolint:gocyclo\npackage a\n\nfunc F() {}\n")[0].exempt);
}
