//! XML, and OFX's SGML, as a tree of bounded depth. No entity is fetched or expanded but XML's own.

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;

use super::Fault;
use crate::limits::{XML_DEPTH, XML_ELEMENTS};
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
    let (mut reader, mut open) = (Reader::from_str(text), vec![Node::default()]);
    let config = reader.config_mut();
    (config.expand_empty_elements, config.check_end_names) = (true, !is_sgml);
    (config.allow_unmatched_ends, config.allow_dangling_amp) = (is_sgml, is_sgml);
    let (mut line, mut counted, mut elements) = (1, 0, 0);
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
                elements += 1;
                if open.len() > XML_DEPTH || elements > XML_ELEMENTS {
                    return Err((
                        line,
                        format!("it is over the limit of {XML_DEPTH} levels or {XML_ELEMENTS} elements"),
                    ));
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
