//! What sections are made of.

mod figures;
mod plain;
mod table;
mod traced;

use askama::Template;
use askama::filters::HtmlSafe;

pub use figures::{Figure, Figures};
pub use plain::Plain;
pub use table::{Cell, Columns, Emphasis, Table};
pub use traced::{Traced, address};

use crate::charts::{CashChart, LineChart, ReplayChart, ScenarioChart, ServiceChart};
use crate::sections::Action;

#[derive(Template)]
#[template(path = "parts/section.html")]
pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    blocks: Vec<Block>,
}

impl HtmlSafe for Section {}

impl Section {
    /// Leaves out any table with no rows.
    pub fn new(id: &'static str, title: &'static str, blocks: impl IntoIterator<Item = Block>) -> Section {
        let has_content = |block: &Block| !matches!(block, Block::Table(table) if table.is_empty());
        Section { id, title, blocks: blocks.into_iter().filter(has_content).collect() }
    }

    /// Its first block, and the rest.
    pub fn split(mut self) -> [Section; 2] {
        let rest = self.blocks.split_off(self.blocks.len().min(1));
        [
            Section { id: "summary", title: "", blocks: self.blocks },
            Section { blocks: rest, title: "", ..self },
        ]
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn titled(self, id: &'static str, title: &'static str) -> Section {
        Section { id, title, ..self }
    }

    pub fn untitled(self) -> Section {
        Section { title: "", ..self }
    }
}

pub enum Block {
    /// The sentences under a section's title.
    Lead(String),
    /// What is missing, in the place of what it would have shown.
    Missing(&'static str),
    Points(&'static str, Vec<String>),
    Figures(Figures),
    Table(Table),
    Chart(Box<CashChart>),
    Lines(Box<LineChart>),
    Replay(Box<ReplayChart>),
    Scenarios(Box<ScenarioChart>),
    Action(Box<Action>),
    ServiceCurve(Box<ServiceChart>),
}
