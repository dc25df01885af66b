use super::{assert_counts, spans};

#[test]
fn rust_branches() {
    let cases = [
        ("if a && b || c {} else if d {} else {}", 5),
        ("for x in y {} while a {} 'outer: loop {}", 4),
        ("match x { 1 | 2 => a, Some(_) if b => {} _ => c }", 4),
        ("let Some(x) = f()?.g()? else { return };", 4),
        ("spawn(move || if a {}); let y = &&x; f(|| 1, |&&x| x);", 2),
        ("assert!(a && b); map! { 1 => 2, 3 => 4 }", 2),
        ("impl<T: ?Sized> A for B<T> {} let f: &dyn for<'a> Fn(&'a u8);", 1),
        ("f('{', '\\'', 'é', r#\"\" if {\"#, r#if); /* /* if */ { */", 1),
    ];
    for (body, count) in cases {
        assert_counts("a.rs", &format!("fn f<'a>(x: &'a u8) {{\n{body}\n}}"), &format!("f:{count}"));
    }
}

#[test]
fn rust_functions_are_found_wherever_they_are() {
    let source = "trait T { fn declared(&self); fn provided(f: fn(u8)) -> ! { match a { 1 => b } } }
fn outer() -> Array<{ N }> { fn inner() { if a {} } }
cfg_if! { if #[cfg(unix)] { fn wrapped() { while a {} } } }
static TABLE: Lazy<u8> = Lazy::new(|| { if a {} });
";
    assert_counts("a.rs", source, "provided:2 outer:1 inner:2 wrapped:2 <anonymous>:2");
    assert_eq!(spans("a.rs", "/// Doc.\n#[inline]\npub fn f() {\n}\n"), [(3, 2)]);
}

#[test]
fn java_branches() {
    let source = r#"class A { int f(List<?> xs) throws E {
        for (Map<K, ?> x : xs) { if (a && b || c) {} }
        do {} while (a);
        try {} catch (E | F e) {} finally {}
        switch (x) { case 1, 2 -> {} case Point(int a) when a > 0 -> {} default -> {} }
        xs.forEach(x -> { if (a) {} });
        return A.class == b ? '{' : """
            if " {""";
    } }"#;
    assert_counts("a.java", source, "f:11");
}

#[test]
fn java_methods_of_inner_classes_stand_alone() {
    let source = "@Table(names = {\"a\"}) class A {
    static { if (a) {} }
    int[] data = f(new int[] {1});
    class Inner { void lock() { if (a) {} } }
    record Point<T>(int x) { void record() {} }
    enum E { X(1) { void constant() {} }, Y(2);
        E(int x) {} }
    interface I { void declared(); }
    void outer() { run(new Task<T>() { void run() { if (a) {} } }); }
}";
    assert_counts("a.java", source, "<anonymous>:2 lock:2 record:1 constant:1 E:1 outer:1 run:2");
    let annotated = "class A {\n@A\n@B(1)\npublic <T>\nT f() {\n}\n}";
    assert_eq!(spans("a.java", annotated), [(4, 3)]);
}

#[test]
fn c_functions_survive_macros() {
    let source = "#define OPEN { /* a
    b */ \\
    if (x)
REGISTER(x)
static API struct point *
make(int class) __attribute__((cold)) { return a ? b : c; }
struct ALIGNED(8) point { int (*call)(int); } origin = { .x = F(1) };
struct point COPY(void) { if (a) {} }
int old(a) int a; { while (a) {} }
";
    assert_counts("a.c", source, "make:2 <anonymous>:2 <anonymous>:2");
    assert_eq!(spans("a.c", source)[0], (5, 2));
}

#[test]
fn each_platform_of_a_conditional_is_read() {
    let source = "#if 0
it's not code {
#elif A
void a() {}
#else
void b() {
#ifdef B
    if (x) {
#else
    if (y) {
#endif
    }
}
#endif
";
    assert_counts("a.c", source, "a:1 b:2");
}

#[test]
fn cpp_functions() {
    let source = r#"namespace shop VISIBLE(default) {
template <class T, int N = f(1)> class API Cart final : public Base<decltype(x)> {
public:
    Cart(T&& x) : a{x}, b(c ? 1 : 2), d{} { for (auto&& y : z) {} }
    Cart() = default;
    bool operator<(const Cart&) const noexcept(true) { return a and 1'000; }
    int operator()(int) { auto f = [](T&& x) { return a && b; }; }
};
template <class T> std::function<void(int)> Cart<T>::make() { return R"x(" { )")x"; }
auto Cart::total() -> decltype(f(x)) { struct Local { void g() { if (a) {} } }; }
Cart::~Cart() {}
template <bool B = N < 3> void unclear() { a && b; }
}"#;
    let expected = "Cart:3 operator<:2 operator():2 Cart::make:1 Cart::total:1 g:2 Cart::~Cart:1 \
        <anonymous>:2";
    assert_counts("a.cpp", source, expected);
}

#[test]
fn csharp_functions() {
    let source = r#"namespace Shop;
#region It's a cart
public class Cart(int size) : Base(size) {
    public int Auto { get; set; } = new Size(1) { A = 1 };
    public int Count { get { return a ?? 0; } set => b = c ? 1 : 2; }
    public int Total => a?.b ?? c?[0];
    public Cart() : this(1) {}
    [Fact] public (int, int) Pair<T>() where T : class, new() {
        int? x = null; List<int?> y; foreach (var @if in z) {}
        return x switch { 1 => $"{(a["}"])} {{", > 2 => @"\"" {", _ => """ " { """ };
    }
}"#;
    assert_counts("a.cs", source, "get:2 set:2 Total:4 Cart:1 Pair:4");
}

#[test]
fn the_handlers_of_a_function_try_block_belong_to_it() {
    let source = "int f(int a) try {\nif (a) x();\n} catch (A&) {\nif (a) y();\n} catch (...) {\n}\nint g() {}";
    assert_counts("a.cpp", source, "f:5 g:1");
    assert_eq!(spans("a.cpp", source), [(1, 6), (7, 1)]);
}

#[test]
fn objective_c_methods_go_by_their_first_word() {
    let source = r#"#import "Cart.h"
typedef NS_ENUM(NSInteger, Kind) { KindA = -1, KindB };
@interface Cart () <Shop> { int count; }
- (void)declared:(int)a;
@end
static int plain(int a) { return a ?: 1; }
@implementation Cart (Sums)
+ (instancetype)empty { return [self class]; }
- (int)add:(int)a
      then:(void (^)(int))done {
    for (id item in items) { [self run:^{ if (a && b) {} }]; }
    @try {} @catch (NSException *e) {}
    return @"if {".length;
}
- (void)ended; { switch (a) { case 1: break; default: break; } }
- untyped { return @{@"a": @1}; }
@end
"#;
    assert_counts("a.m", source, "plain:2 empty:1 add:5 ended:2 untyped:1");
    assert_eq!(spans("a.m", source)[2], (9, 6));
}
