//! XML, and OFX's SGML, as a tree of bounded depth. No entity is fetched or expanded but XML's own.

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;

use super::Fault;
use crate::limits::{self, BYTES, UNBROKEN_BYTES, XML_DEPTH, XML_ELEMENTS};
use crate::measure::{Measure, XML_BREAKS};
use crate::text::newlines;

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub text: String,
    /// The `Ccy` attribute.
    pub currency: String,
    pub line: u32,
    children: Vec<Node>,
}

/// In SGML, an element with text needs no closing tag.
pub fn parse(text: &str, is_sgml: bool) -> Result<Node, Fault> {
    check_size(text)?;
    let mut reader = Reader::from_str(text);
    let mut open = vec![Node::default()];
    let config = reader.config_mut();
    (config.expand_empty_elements, config.check_end_names) = (true, !is_sgml);
    (config.allow_unmatched_ends, config.allow_dangling_amp) = (is_sgml, is_sgml);
    let mut line = 1;
    let mut counted = 0;
    loop {
        let event = reader.read_event();
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        (line, counted) = (line + newlines(&text.as_bytes()[counted..position]), position);
        let mut append = |text: &str| open.last_mut().into_iter().for_each(|node| node.text += text);
        match event.map_err(|error| (line, format!("it is not well-formed ({error})")))? {
            Event::Text(text) => append(&text),
            Event::CData(text) => append(&text),
            Event::GeneralRef(name) => match name.resolve_char_ref() {
                Ok(Some(character)) => append(character.encode_utf8(&mut [0; 4])),
                _ => append(resolve_predefined_entity(&name).unwrap_or(" ")),
            },
            Event::Start(tag) => {
                if is_sgml && open.last().is_some_and(|node| !node.text.trim().is_empty()) {
                    close(&mut open);
                }
                if open.len() > XML_DEPTH {
                    return Err((line, format!("it is over the limit of {XML_DEPTH} levels")));
                }
                let currency = tag
                    .try_get_attribute("Ccy")
                    .ok()
                    .flatten()
                    .map(|it| it.value.into_owned())
                    .unwrap_or_default();
                open.push(Node {
                    name: tag.local_name().as_ref().to_owned(),
                    currency,
                    line,
                    ..Node::default()
                });
            }
            Event::End(tag) => {
                let depth = open
                    .iter()
                    .rposition(|node| node.name == tag.local_name().as_ref())
                    .unwrap_or(open.len());
                (depth..open.len()).for_each(|_| close(&mut open));
            }
            Event::Eof if open.len() > 1 => return Err((line, "it is cut short".to_owned())),
            Event::Eof => return Ok(open.pop().unwrap_or_default()),
            _ => {}
        }
    }
}

fn check_size(text: &str) -> Result<(), Fault> {
    let measure = Measure::of(text.as_bytes(), XML_BREAKS, BYTES).map_err(|error| (1, error.to_string()))?;
    if measure.elements > XML_ELEMENTS {
        return Err((1, limits::passed("it", XML_ELEMENTS, "elements")));
    }
    if measure.unbroken > UNBROKEN_BYTES {
        return Err((1, limits::unbroken("it")));
    }
    Ok(())
}

/// The root stays open.
fn close(open: &mut Vec<Node>) {
    if let [.., parent, last] = open.as_mut_slice() {
        parent.children.push(std::mem::take(last));
        open.pop();
    }
}

impl Node {
    pub fn children<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Node> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// By the names of children, such as `Acct/Id/IBAN`.
    pub fn at(&self, path: &str) -> Option<&Node> {
        path.split('/').try_fold(self, |node, name| node.children.iter().find(|child| child.name == name))
    }

    /// The first of these paths that has any.
    pub fn text_at(&self, paths: &[&str]) -> &str {
        paths
            .iter()
            .filter_map(|path| Some(self.at(path)?.text.trim()))
            .find(|text| !text.is_empty())
            .unwrap_or_default()
    }

    /// At any depth, in order.
    pub fn all(&self, names: &[&str]) -> Vec<&Node> {
        self.children
            .iter()
            .flat_map(
                |child| if names.contains(&child.name.as_str()) { vec![child] } else { child.all(names) },
            )
            .collect()
    }
}
