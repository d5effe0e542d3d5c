//! A row of headline figures.

use askama::Template;
use askama::filters::HtmlSafe;

use super::Traced;

#[derive(Template)]
#[template(path = "parts/figures.html")]
pub struct Figures(pub Vec<Figure>);

impl HtmlSafe for Figures {}

impl Figures {
    /// Those that have a value, on one line.
    pub(crate) fn in_words(&self) -> String {
        let known = self.0.iter().filter_map(|it| Some(format!("{} {}", it.label, it.value.as_ref()?.text)));
        known.collect::<Vec<_>>().join(" · ")
    }

    pub(crate) fn plain(&self) -> super::Plain {
        let value = |it: &Figure| it.value.as_ref().map_or("–".to_owned(), |it| it.text.clone());
        super::Plain::Table {
            columns: self.0.iter().map(|it| format!(">{}", it.label)).collect(),
            rows: vec![self.0.iter().map(value).collect()],
        }
    }
}

pub struct Figure {
    label: String,
    value: Option<Traced>,
    note: String,
    alarm: bool,
}

impl Figure {
    /// With no value it shows a dash, and `missing` says why.
    pub fn new(label: &str, value: Option<String>, missing: &str) -> Figure {
        let note = if value.is_some() { String::new() } else { missing.to_owned() };
        Figure { label: label.to_owned(), value: value.map(Traced::plain), note, alarm: false }
    }

    pub fn known(label: &str, value: String) -> Figure {
        Figure::new(label, Some(value), "")
    }

    /// Shown under a value, and never in place of the reason for a dash.
    pub fn note(self, note: impl Into<Option<String>>) -> Figure {
        match (&self.value, note.into()) {
            (Some(_), Some(note)) => Figure { note, ..self },
            _ => self,
        }
    }

    pub fn fact(self, id: &str) -> Figure {
        Figure { value: self.value.map(|value| Traced::fact(value.text, Some(id.to_owned()))), ..self }
    }

    pub fn alarm(self, alarm: bool) -> Figure {
        Figure { alarm, ..self }
    }
}
