//! The coverage map that the compiler puts into a program: which counter stands for which lines.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::ops::RangeInclusive;
use std::path::Path;

use object::{Object, ObjectSection, ReadCache};

use super::bytes::Bytes;
use super::{FunctionKey, Profile};

const BRANCH_REGION: u64 = 4 << 3;
const GAP_BIT: u64 = 1 << 31;

pub type LinesByFile = BTreeMap<String, BTreeSet<u32>>;

/// The functions of the files that are asked for.
#[derive(Default)]
pub struct CoverageMap {
    functions: HashMap<FunctionKey, Function>,
}

struct Function {
    /// The two operands of each. Whether they are added or subtracted is told where it is used.
    expressions: Vec<(u64, u64)>,
    regions: Vec<Region>,
}

struct Region {
    file: String,
    lines: RangeInclusive<u32>,
    counter: u64,
}

/// The names under which the files of one compilation unit are asked for.
type UnitFiles = Vec<Option<String>>;

impl CoverageMap {
    /// `name_of` gives a file's name in the project, if its lines are wanted.
    pub fn add_program(&mut self, program: &Path, name_of: &dyn Fn(&Path) -> Option<String>) -> Result<(), String> {
        let unreadable = |cause: &dyn std::fmt::Display| format!("{}: {cause}", program.display());
        let file = ReadCache::new(File::open(program).map_err(|error| unreadable(&error))?);
        let object = object::File::parse(&file).map_err(|error| unreadable(&error))?;
        let section = |name| object.section_by_name(name).and_then(|section| section.data().ok()).unwrap_or_default();
        read_units(section("__llvm_covmap"), name_of)
            .and_then(|units| self.add_functions(section("__llvm_covfun"), &units))
            .ok_or_else(|| unreadable(&"its coverage map cannot be read"))
    }

    /// Where both have a function, that of `newer` stands.
    pub fn extend(&mut self, newer: Self) {
        self.functions.extend(newer.functions);
    }

    pub fn executable_lines(&self) -> LinesByFile {
        lines_of(self.functions.values().flat_map(|function| &function.regions))
    }

    pub fn executed_lines(&self, profile: &Profile) -> LinesByFile {
        let ran = profile.counters.iter().filter_map(|(key, counters)| Some((self.functions.get(key)?, counters)));
        lines_of(ran.flat_map(|(function, counters)| function.executed_regions(counters)))
    }

    fn add_functions(&mut self, section: &[u8], units: &HashMap<u64, UnitFiles>) -> Option<()> {
        const HEADER_SIZE: u64 = 28;
        let mut section = Bytes(section);
        while !section.0.is_empty() {
            let (name, size, body, unit) = (section.u64()?, section.u32()?, section.u64()?, section.u64()?);
            let data = section.take(size.into())?;
            section.align(HEADER_SIZE + u64::from(size));
            let Some(files) = units.get(&unit) else { continue };
            let function = Function::read(data, files)?;
            if !function.regions.is_empty() {
                self.functions.insert((name, body), function);
            }
        }
        Some(())
    }
}

fn lines_of<'a>(regions: impl Iterator<Item = &'a Region>) -> LinesByFile {
    let mut lines = LinesByFile::new();
    for region in regions {
        lines.entry(region.file.clone()).or_default().extend(region.lines.clone());
    }
    lines
}

/// The units that have a wanted file, by the hash with which functions refer to them.
fn read_units(section: &[u8], name_of: &dyn Fn(&Path) -> Option<String>) -> Option<HashMap<u64, UnitFiles>> {
    let mut section = Bytes(section);
    let mut units = HashMap::new();
    while !section.0.is_empty() {
        let (_, size, _, _) = (section.u32()?, section.u32()?, section.u32()?, section.u32()?);
        let encoded = section.take(size.into())?;
        section.align(size.into());
        let paths = read_paths(encoded)?;
        let folder = Path::new(paths.first()?);
        let files: UnitFiles = paths.iter().map(|path| name_of(&folder.join(path))).collect();
        if files.iter().any(Option::is_some) {
            units.insert(Bytes(&md5::compute(encoded).0).u64()?, files);
        }
    }
    Some(units)
}

/// The compiler's working folder, and then the files.
fn read_paths(encoded: &[u8]) -> Option<Vec<String>> {
    let mut encoded = Bytes(encoded);
    let (count, _, compressed_size) = (encoded.leb128()?, encoded.leb128()?, encoded.leb128()?);
    let plain = match compressed_size {
        0 => encoded.0.to_vec(),
        _ => miniz_oxide::inflate::decompress_to_vec_zlib(encoded.0).ok()?,
    };
    let mut plain = Bytes(&plain);
    let read_path = |_| {
        let length = plain.leb128()?;
        Some(String::from_utf8_lossy(plain.take(length)?).into_owned())
    };
    (0..count).map(read_path).collect()
}

/// The regions of code that a function has in one file. Those of a file that is not wanted are only passed over.
fn read_regions(data: &mut Bytes, file: Option<&str>) -> Option<Vec<Region>> {
    let mut regions = Vec::new();
    let mut first = 0u32;
    for _ in 0..data.leb128()? {
        let counter = data.leb128()?;
        if counter == BRANCH_REGION {
            data.leb128().and(data.leb128())?;
        }
        let (lines, is_gap) = read_span(data, first)?;
        first = *lines.start();
        let is_code = (counter == 0 || counter & 3 != 0) && !is_gap;
        regions.extend(file.filter(|_| is_code).map(|file| Region { file: file.to_owned(), lines, counter }));
    }
    Some(regions)
}

/// A region's lines, which are counted from the start of the one before it, and whether it is a gap between code.
fn read_span(data: &mut Bytes, previous_start: u32) -> Option<(RangeInclusive<u32>, bool)> {
    let (down, _, height, end_column) = (data.leb128()?, data.leb128()?, data.leb128()?, data.leb128()?);
    let first = previous_start.checked_add(down.try_into().ok()?)?;
    Some((first..=first.checked_add(height.try_into().ok()?)?, end_column & GAP_BIT != 0))
}

impl Function {
    fn read(data: &[u8], unit: &UnitFiles) -> Option<Self> {
        let mut data = Bytes(data);
        let files = data.list(|data| unit.get(data.leb128()? as usize))?;
        let expressions = data.list(|data| Some((data.leb128()?, data.leb128()?)))?;
        let mut regions = Vec::new();
        for file in files {
            regions.extend(read_regions(&mut data, file.as_deref())?);
        }
        Some(Self { expressions, regions })
    }

    fn executed_regions(&self, counters: &[u64]) -> impl Iterator<Item = &Region> {
        let mut known = HashMap::new();
        let counts: Vec<i64> =
            self.regions.iter().map(|region| self.count(region.counter, counters, &mut known)).collect();
        self.regions.iter().zip(counts).filter(|(_, count)| *count > 0).map(|(region, _)| region)
    }

    /// The two lowest bits tell a zero, a counter, a difference or a sum. The others are its index.
    fn count(&self, counter: u64, counters: &[u64], known: &mut HashMap<u64, i64>) -> i64 {
        let (tag, index) = (counter & 3, (counter >> 2) as usize);
        if tag == 1 {
            return counters.get(index).map_or(0, |count| *count as i64);
        }
        let Some(&(left, right)) = self.expressions.get(index).filter(|_| tag != 0) else { return 0 };
        if let Some(count) = known.get(&counter) {
            return *count;
        }
        // Ends a cycle, which only a damaged map has.
        known.insert(counter, 0);
        let (left, right) = (self.count(left, counters, known), self.count(right, counters, known));
        let count = if tag == 2 { left.wrapping_sub(right) } else { left.wrapping_add(right) };
        known.insert(counter, count);
        count
    }
}
