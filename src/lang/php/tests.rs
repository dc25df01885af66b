//! Real tests, under the real PHPUnit.

use crate::lang::sample::Sample;

const CART: &str = "<?php\nclass Cart {\n    function share(int $count) { return intdiv(6, $count); }\n}\n";
const EVERY_ENDING: &str = r#"
    function testShares() { $this->assertSame(3, (new Cart)->share(2)); }
    function testAsserts() {
        $this->assertSame(4, (new Cart)->share(2));
    }
    function testCrashes() { (new Cart)->share(0); }
    function testLacksAName() { (new Cart)->gone(); }
    function testLater() { $this->markTestSkipped('later'); }
    function testRisky() {}
    /** @dataProvider counts
        @runInSeparateProcess */ function testEach($count) { $this->assertSame(1, $count); }
    static function counts() { return ['one' => [1]]; }
"#;

fn project(tests: &str) -> Option<Sample> {
    let class =
        format!("<?php require_once 'src/Cart.php'; class CartTest extends PHPUnit\\Framework\\TestCase {{{tests}}}");
    Some(Sample::needing("phpunit --version")?.file("src/Cart.php", CART).file("tests/CartTest.php", &class))
}

#[test]
fn each_ending_is_told_by_name_and_place_and_the_output_is_phpunits_own() {
    let Some(project) = project(EVERY_ENDING) else { return };

    insta::assert_snapshot!(project.results("phpunit tests >/dev/null || true"));
    project.assert_prints_the_same("phpunit tests | grep -v Time");
}

#[test]
fn the_users_own_log_and_first_script_stay_theirs() {
    let Some(project) = project("function testFirst() { $this->assertTrue(FIRST); }") else { return };
    let project = project
        .file("phpunit.xml", "<phpunit><logging><junit outputFile=\"set.xml\"/></logging></phpunit>")
        .file("first.php", "<?php const FIRST = true;")
        .file("php.ini", "auto_prepend_file=first.php");

    for (options, log) in [("", "set.xml"), ("--log-junit=given.xml", "given.xml")] {
        let results = project.results(&format!("PHPRC=php.ini phpunit {options} tests"));
        assert_eq!(results, "tests/CartTest.php:1 CartTest::testFirst: Passed");
        assert!(std::fs::read_to_string(project.root.join(log)).unwrap().contains("testFirst"));
    }
}

#[test]
fn a_run_that_ends_early_or_does_not_load_says_so() {
    let Some(project) = project("function testFails() { $this->fail('no'); } function testExits() { exit(0); }") else {
        return;
    };

    assert_eq!(project.results("phpunit tests"), "phpunit was cut short");
    assert!(project.results("phpunit --stop-on-failure tests").ends_with("\"no\"\nstopped early"));
    assert_eq!(project.results("phpunit --list-tests tests && phpunit --filter none tests"), "");
    let results = project.file("src/Cart.php", "<?php\nclass {").results("phpunit tests");
    assert!(results.starts_with("not loaded Some(\"src/Cart.php\") Some(2): ParseError: syntax error"), "{results}");
}
