//! The command line of `go test`, split as Go splits it.

/// Build flags, and those that `go test` keeps to itself, which take a value.
const OWN_VALUES: &str = "C asmflags buildmode compiler covermode coverpkg exec gccgoflags gcflags installsuffix \
    ldflags mod modfile o overlay p pgo pkgdir tags toolexec vet";
const OWN_SWITCHES: &str = "a asan buildvcs c cover json linkshared modcacherw msan n race trimpath work x";
/// Flags that reach the test binary as `-test.NAME`.
const BINARY_VALUES: &str = "bench benchtime blockprofile blockprofilerate count coverprofile cpu cpuprofile fuzz \
    fuzzminimizetime fuzztime list memprofile memprofilerate mutexprofile mutexprofilefraction outputdir parallel run \
    shuffle skip timeout trace";
const BINARY_SWITCHES: &str = "artifacts benchmem failfast fullpath short v";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GoFlag {
    pub name: String,
    /// A bare switch has `true`.
    pub value: String,
}

impl GoFlag {
    pub fn word(&self) -> String {
        format!("-{}={}", self.name, self.value)
    }

    pub fn is_among(&self, names: &str) -> bool {
        has_word(names, &self.name)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestArguments {
    /// From GOFLAGS. Go applies them itself.
    defaults: Vec<GoFlag>,
    pub flags: Vec<GoFlag>,
    pub packages: Vec<String>,
    /// Flags that Go does not know, and all from `-args` on.
    pub rest: Vec<String>,
}

impl TestArguments {
    /// `words` are those after `test`.
    pub fn parse(words: &[String], defaults: &[String]) -> Self {
        let defaults = defaults.iter().filter_map(|word| known_flag(word, &mut std::iter::empty())).collect();
        let mut parsed = Self { defaults, ..Self::default() };
        let mut words = words.iter();
        // Packages stand together. A later plain word belongs to the test binary.
        let mut packages_are_over = false;
        let mut may_be_value = false;
        while let Some(word) = words.next() {
            let is_flag = word.len() > 1 && word.starts_with('-');
            let is_value = std::mem::take(&mut may_be_value) && !is_flag;
            if let Some(flag) = known_flag(word, &mut words) {
                parsed.flags.push(flag);
                packages_are_over |= !parsed.packages.is_empty();
            } else if !is_flag && !packages_are_over {
                parsed.packages.push(word.clone());
            } else if is_value || (is_flag && !["--", "-args", "--args"].contains(&word.as_str())) {
                parsed.rest.push(word.clone());
                (packages_are_over, may_be_value) = (true, is_flag && !word.contains('='));
            } else {
                parsed.rest.extend([word].into_iter().chain(words.by_ref()).cloned());
            }
        }
        parsed
    }

    pub fn all_flags(&self) -> impl DoubleEndedIterator<Item = &GoFlag> {
        self.defaults.iter().chain(&self.flags)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        let last = self.all_flags().rfind(|flag| flag.name == name)?;
        Some(last.value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.value(name).is_some_and(|value| !["0", "f", "false"].contains(&value.to_ascii_lowercase().as_str()))
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.flags.retain(|flag| flag.name != name);
        self.flags.push(GoFlag { name: name.to_owned(), value: value.into() });
    }

    pub fn measures_coverage(&self) -> bool {
        self.is_on("cover") || ["covermode", "coverpkg", "coverprofile"].iter().any(|name| self.value(name).is_some())
    }

    /// It only builds, lists or explains.
    pub fn runs_no_test(&self) -> bool {
        let asks_for_help = self.rest.iter().any(|word| ["-h", "-help", "--help"].contains(&word.as_str()));
        asks_for_help || self.is_on("c") || self.is_on("n") || self.value("list").is_some()
    }

    /// The words after `test`.
    pub fn words(&self) -> Vec<String> {
        self.flags.iter().map(GoFlag::word).chain(self.packages.iter().chain(&self.rest).cloned()).collect()
    }
}

/// A pattern for `-run` that matches these top-level tests.
pub fn exactly<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    format!("^({})$", names.into_iter().collect::<Vec<_>>().join("|"))
}

fn known_flag(word: &str, later: &mut dyn Iterator<Item = &String>) -> Option<GoFlag> {
    let text = word.strip_prefix("--").or_else(|| word.strip_prefix('-'))?;
    let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
    let is_for_binary = |name: &&str| has_word(BINARY_VALUES, name) || has_word(BINARY_SWITCHES, name);
    let name = name.strip_prefix("test.").filter(is_for_binary).unwrap_or(name);
    let value = if has_word(OWN_SWITCHES, name) || has_word(BINARY_SWITCHES, name) {
        value.unwrap_or("true")
    } else if has_word(OWN_VALUES, name) || has_word(BINARY_VALUES, name) {
        value.or_else(|| later.next().map(String::as_str))?
    } else {
        return None;
    };
    Some(GoFlag { name: name.to_owned(), value: value.to_owned() })
}

fn has_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::TestArguments;

    fn parse(line: &str) -> TestArguments {
        let words: Vec<String> = line.split(' ').map(String::from).collect();
        TestArguments::parse(&words, &["-v".to_owned(), "-tags=a".to_owned()])
    }

    #[test]
    fn packages_are_told_from_values_and_from_the_binarys_words() {
        for (line, packages, again) in [
            ("-run A ./a ./b -race", "./a ./b", "-run=A -race=true ./a ./b"),
            ("./a -update x -test.count 2", "./a", "-count=2 ./a -update x"),
            ("-update ./a", "", "-update ./a"),
            ("./a -v ./b -short", "./a", "-v=true ./a ./b -short"),
            ("--tags b . -args -v", ".", "-tags=b . -args -v"),
        ] {
            let parsed = parse(line);
            assert_eq!((parsed.packages.join(" "), parsed.words().join(" ")), (packages.into(), again.into()));
        }
    }

    #[test]
    fn the_command_line_wins_over_the_defaults() {
        let parsed = parse("-v=false");
        assert_eq!((parsed.is_on("v"), parsed.value("tags")), (false, Some("a")));
    }
}
