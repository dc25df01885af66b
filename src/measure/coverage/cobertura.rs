//! Cobertura XML. A class's file name is relative to one of the report's sources.

use std::collections::{BTreeMap, HashSet};
use std::io::BufRead;
use std::path::PathBuf;

use super::locate::{path_of, unplaced};
use super::{Hits, Locator, Measured, text};
use crate::measure::xml::{Element, XmlDocument, XmlNode};

#[derive(Default)]
struct Class {
    name: String,
    hits: Hits,
}

#[derive(Default)]
struct Report {
    sources: Vec<String>,
    classes: BTreeMap<String, Vec<Class>>,
}

pub fn read(document: XmlDocument<impl BufRead>, locator: &Locator, into: &mut Measured) -> Result<(), String> {
    let report = parse(document)?;
    let sources = folders(&report.sources, locator);
    let mut sourceless = Measured::default();
    for (name, classes) in report.classes {
        let candidates = sources.iter().map(|source| source.join(path_of(&name)));
        let existing = candidates.filter(|file| file.is_file());
        let mut keys: Vec<String> = existing.map(|file| locator.key(&file)).collect();
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(key.clone()));
        // coverage.py writes files that share a name as equal classes, in the order of their sources.
        let twins = classes.len() > 1 && classes.iter().all(|class| class.name == classes[0].name);
        let paired = twins && classes.len() == keys.len();
        for (index, class) in classes.into_iter().enumerate() {
            match &keys[..] {
                _ if paired => into.add(keys[index].clone(), class.hits),
                _ if twins && report.sources.len() > 1 => into.add(unplaced(&name), class.hits),
                [key] => into.add(key.clone(), class.hits),
                [] if sources.is_empty() => sourceless.add(name.clone(), class.hits),
                [] => into.add(locator.key(&sources[0].join(path_of(&name))), class.hits),
                _ => into.add(unplaced(&name), class.hits),
            }
        }
    }
    locator.place(sourceless, into);
    Ok(())
}

/// The sources that exist on this machine.
fn folders(sources: &[String], locator: &Locator) -> Vec<PathBuf> {
    let find = |source: &String| {
        let mut candidates = locator.near().iter().map(|b| b.join(path_of(source.trim())));
        candidates.find(|folder| folder.is_dir())
    };
    sources.iter().filter_map(find).collect()
}

fn parse(mut document: XmlDocument<impl BufRead>) -> Result<Report, String> {
    let mut report = Report::default();
    let mut open: Option<(String, Class)> = None;
    let mut source: Option<String> = None;
    while let Some(node) = document.next()? {
        match node {
            XmlNode::Open(element) => match (element.name(), &mut open) {
                (b"source", _) => source = Some(String::new()),
                (b"class", _) => open = Some(class(&element)?),
                (b"line", Some((_, class))) => class.add_line(&element)?,
                _ => {}
            },
            XmlNode::Text(text) => source.iter_mut().for_each(|source| source.push_str(&text)),
            XmlNode::Close(end) if end.local_name().as_ref() == b"class" => {
                if let Some((file, class)) = open.take() {
                    report.classes.entry(file).or_default().push(class);
                }
            }
            XmlNode::Close(_) => report.sources.extend(source.take()),
            XmlNode::Other => {}
        }
    }
    Ok(report)
}

impl Class {
    fn add_line(&mut self, element: &Element) -> Result<(), String> {
        let number = element.parsed("number", |text| text.parse().ok())?;
        self.hits.line(number, element.parsed("hits", text::ran)?);
        Ok(())
    }
}

fn class(element: &Element) -> Result<(String, Class), String> {
    let file = element.parsed("filename", |text| Some(text.to_owned()))?;
    let class = Class { name: element.attribute("name").unwrap_or_default().into_owned(), hits: Hits::default() };
    Ok((file, class))
}
