//! Tells the XML coverage formats apart by their root element.

use std::io::BufRead;

use super::{Locator, Measured, UNKNOWN_FORMAT, cobertura, jacoco};
use crate::measure::xml::{XmlDocument, XmlNode};

pub fn read(reader: impl BufRead, locator: &Locator, into: &mut Measured) -> Result<(), String> {
    let mut document = XmlDocument::new(reader);
    while let Some(node) = document.next()? {
        if let XmlNode::Open(root) = node {
            // Clover's root has Cobertura's name.
            return match root.name() {
                b"coverage" if root.attribute("generated").is_none() => cobertura::read(document, locator, into),
                b"report" => jacoco::read(document, locator, into),
                _ => break,
            };
        }
    }
    Err(UNKNOWN_FORMAT.into())
}
