//! A section as text alone, for the terminal.

use super::{Block, Section};

pub enum Plain {
    Heading(String),
    Text(String),
    Note(String),
    Alarm(String),
    /// With what stands before its first line.
    Item(String, String),
    /// A column whose name starts with `>` holds figures, and one with `~` may wrap.
    Table {
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
    },
}

impl Section {
    /// Without charts.
    pub fn plain(&self) -> Vec<Plain> {
        let of_block = |block: &Block| match block {
            Block::Lead(text) => vec![Plain::Text(text.clone())],
            Block::Missing(text) => vec![Plain::Text((*text).to_owned())],
            Block::Points(heading, points) => [Plain::Text((*heading).to_owned())]
                .into_iter()
                .chain(points.iter().cloned().map(Plain::Note))
                .collect(),
            Block::Figures(figures) => vec![figures.plain()],
            Block::Table(table) => table.plain(),
            _ => Vec::new(),
        };
        let title = (!self.title.is_empty()).then(|| Plain::Heading(self.title.to_owned()));
        title.into_iter().chain(self.blocks.iter().flat_map(of_block)).collect()
    }
}
