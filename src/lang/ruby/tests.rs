//! Real specs, under the real RSpec.

use crate::lang::sample::Sample;

const CART: &str = "class Cart\n  def total(items) = items.sum\n  def share(count) = 1 / count\nend\n";
const EVERY_ENDING: &str = r#"require 'cart'
RSpec.describe Cart do
  it('adds') { expect(subject.total([1, 2])).to eq 3 }
  it 'asserts "é"' do
    puts '9 examples, 0 failures'
    expect(subject.total([])).to eq 1
  end
  it('crashes') { subject.share(0) }
  it('lacks a name') { Basket }
  it('lacks an argument') { subject.share }
  xit('is left out') {}
  it('is expected to fail') { pending; raise }
end
"#;

fn project(spec: &str) -> Option<Sample> {
    Sample::needing("rspec --version").map(|sample| sample.file("lib/cart.rb", CART).file("spec/cart_spec.rb", spec))
}

#[test]
fn each_ending_is_told_by_name_and_place_and_the_output_is_rspecs_own() {
    let Some(project) = project(EVERY_ENDING) else { return };

    insta::assert_snapshot!(project.results("rspec >/dev/null || true"));
    project.assert_prints_the_same("rspec --format documentation | grep -v Finished");
}

#[test]
fn a_run_that_ends_early_or_does_not_load_says_so() {
    let Some(project) = project("RSpec.describe('it') do\n  it('a') { raise 'no' }\n  it('b') { exit }\nend\n") else {
        return;
    };
    let first = "spec/cart_spec.rb:2 it a: Failed\n    Crash at 2: \"RuntimeError: no\"";

    assert_eq!(project.results("rspec"), format!("{first}\nrspec was cut short"));
    assert_eq!(project.results("rspec --fail-fast"), format!("{first}\nstopped early"));
    assert_eq!(project.results("rspec --dry-run -e a"), "spec/cart_spec.rb:2 it a: Skipped");
    assert_eq!(project.results("rspec --version"), "");
    assert_eq!(project.results("rspec -r missing"), "not loaded None None: RSpec met an error outside its examples");
    assert_eq!(
        project.file("spec/other_spec.rb", "\nrequire 'gone'\n").results("rspec"),
        "not loaded Some(\"spec/other_spec.rb\") Some(2): LoadError: cannot load such file -- gone"
    );
}
