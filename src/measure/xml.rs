//! Streams another tool's XML report, and refuses one that was cut short.

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesEnd, BytesStart, Event};

pub struct XmlDocument<R> {
    reader: quick_xml::Reader<R>,
    buffer: Vec<u8>,
    depth: usize,
}

pub enum XmlNode<'a> {
    Open(Element<'a>),
    Close(BytesEnd<'a>),
    Text(String),
    Other,
}

pub struct Element<'a> {
    tag: BytesStart<'a>,
    position: u64,
}

impl<R: BufRead> XmlDocument<R> {
    pub fn new(reader: R) -> Self {
        let mut reader = quick_xml::Reader::from_reader(reader);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, buffer: Vec::new(), depth: 0 }
    }

    pub fn next(&mut self) -> Result<Option<XmlNode<'_>>, String> {
        self.buffer.clear();
        let position = self.reader.buffer_position();
        let event = self.reader.read_event_into(&mut self.buffer);
        let event = event.map_err(|error| format!("malformed XML at byte {position}: {error}"))?;
        Ok(Some(match event {
            Event::Start(tag) => {
                self.depth += 1;
                XmlNode::Open(Element { tag, position })
            }
            Event::End(tag) => {
                self.depth = self.depth.saturating_sub(1);
                XmlNode::Close(tag)
            }
            Event::Text(text) => XmlNode::Text(String::from_utf8_lossy(&text).into_owned()),
            Event::CData(text) => XmlNode::Text(String::from_utf8_lossy(&text).into_owned()),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", String::from_utf8_lossy(&name));
                XmlNode::Text(unescape(&reference).unwrap_or_default().into_owned())
            }
            Event::Eof if self.depth > 0 => return Err("the XML is cut short".into()),
            Event::Eof => return Ok(None),
            _ => XmlNode::Other,
        }))
    }
}

impl Element<'_> {
    pub fn name(&self) -> &[u8] {
        self.tag.local_name().into_inner()
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let attribute = self.tag.try_get_attribute(name).ok()??;
        (attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0)).ok()
    }

    /// An attribute that has to be there, and to satisfy `parse`.
    pub fn parsed<T>(&self, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        let value = self.attribute(name).and_then(|text| parse(&text));
        value.ok_or_else(|| {
            let tag = String::from_utf8_lossy(self.name());
            format!("<{tag}> at byte {} has no valid `{name}`", self.position)
        })
    }
}
