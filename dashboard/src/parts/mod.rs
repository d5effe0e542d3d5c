//! What sections are made of.

mod figures;
mod table;

use askama::Template;
use askama::filters::HtmlSafe;

pub use figures::{Figure, Figures};
pub use table::{Cell, Emphasis, Table};

use crate::charts::{CashChart, ReplayChart, ScenarioChart, ServiceChart};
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
    Replay(Box<ReplayChart>),
    Scenarios(Box<ScenarioChart>),
    Action(Box<Action>),
    ServiceCurve(Box<ServiceChart>),
}
