//! A table, built a column at a time so that each head is written beside its cells.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::words;

use super::{Block, Traced};
use crate::charts::Bar;

/// A table with more rows may run over the end of a printed page.
const ROWS_KEPT_TOGETHER: usize = 16;

#[derive(Default, Template)]
#[template(path = "parts/table.html")]
pub struct Table {
    title: String,
    class: &'static str,
    /// Each column's head and class.
    heads: Vec<(String, &'static str)>,
    rows: Vec<Row>,
    /// Of all items, listed or not.
    count: usize,
    notes: Vec<String>,
}

impl HtmlSafe for Table {}

#[derive(Default)]
struct Row {
    cells: Vec<(Cell, &'static str)>,
    emphasis: Emphasis,
}

#[derive(Clone, Copy, Default)]
pub enum Emphasis {
    #[default]
    None,
    Total,
    Alarm,
    /// A heading over the rows that follow.
    Group,
}

pub enum Cell {
    Text(String),
    /// With a quieter second part.
    Noted(String, String),
    /// With the number of the action that it links to.
    Action(usize, String),
    Traced(Traced),
    /// With its address.
    Link(String, String),
    Bar(Bar),
    /// A figure that the books cannot give.
    Missing,
}

impl Table {
    pub fn of<T>(title: impl Into<String>, items: &[T]) -> Columns<'_, T> {
        Table::top(title, items, items.len())
    }

    /// Lists the first `limit` items, and says how many there are.
    pub fn top<T>(title: impl Into<String>, items: &[T], limit: usize) -> Columns<'_, T> {
        let listed = &items[..limit.min(items.len())];
        let rows = listed.iter().map(|_| Row::default()).collect();
        Columns { listed, table: Table { title: title.into(), rows, count: items.len(), ..Table::default() } }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(crate) fn plain(&self) -> Vec<super::Plain> {
        let mark = |class| match class {
            "figure" => ">",
            "text" => "~",
            _ => "",
        };
        let text = |(cell, _): &(Cell, _)| match cell {
            Cell::Text(text)
            | Cell::Action(_, text)
            | Cell::Link(text, _)
            | Cell::Traced(Traced { text, .. }) => text.clone(),
            Cell::Noted(text, note) => {
                if note.is_empty() {
                    text.clone()
                } else {
                    format!("{text}: {note}")
                }
            }
            Cell::Bar(_) | Cell::Missing => "–".to_owned(),
        };
        let title =
            super::Plain::Text(self.cut().map_or(self.title.clone(), |cut| format!("{}, {cut}", self.title)));
        let heads = self.heads.iter().filter(|it| it.1 != "plot");
        let columns = heads.map(|(head, class)| format!("{}{head}", mark(*class))).collect();
        let table = super::Plain::Table {
            columns,
            rows: self
                .rows
                .iter()
                .map(|row| row.cells.iter().filter(|it| it.1 != "plot").map(text).collect())
                .collect(),
        };
        (Some(title).filter(|_| !self.title.is_empty()).into_iter())
            .chain([table])
            .chain((!self.notes.is_empty()).then(|| super::Plain::Note(self.notes.join(" "))))
            .collect()
    }

    fn is_long(&self) -> bool {
        self.rows.len() > ROWS_KEPT_TOGETHER
    }

    fn cut(&self) -> Option<String> {
        let is_cut = self.count > self.rows.len();
        is_cut.then(|| format!("first {} of {}", self.rows.len(), words::number(self.count as f64, 0)))
    }
}

pub struct Columns<'a, T> {
    listed: &'a [T],
    table: Table,
}

impl<'a, T> Columns<'a, T> {
    pub fn text<C: Into<Cell>>(self, head: &str, cell: impl FnMut(&'a T) -> C) -> Self {
        self.column(head, "text", cell)
    }

    /// A word or two that should not wrap.
    pub fn label<C: Into<Cell>>(self, head: &str, cell: impl FnMut(&'a T) -> C) -> Self {
        self.column(head, "label", cell)
    }

    pub fn figure<C: Into<Cell>>(self, head: &str, cell: impl FnMut(&'a T) -> C) -> Self {
        self.column(head, "figure", cell)
    }

    /// Of what has happened, beside what is forecast.
    pub fn past<C: Into<Cell>>(self, head: &str, cell: impl FnMut(&'a T) -> C) -> Self {
        self.column(head, "figure past", cell)
    }

    pub fn bars(self, head: &str, mut bar: impl FnMut(&'a T) -> Option<Bar>) -> Self {
        self.column(head, "plot", |item| bar(item).map_or(Cell::from(""), Cell::Bar))
    }

    /// A column that would be blank from top to bottom is left out.
    fn column<C: Into<Cell>>(
        mut self,
        head: &str,
        class: &'static str,
        cell: impl FnMut(&'a T) -> C,
    ) -> Self {
        let cells: Vec<Cell> = self.listed.iter().map(cell).map(Into::into).collect();
        if !cells.iter().all(|cell| matches!(cell, Cell::Text(text) if text.is_empty())) {
            self.table.heads.push((head.to_owned(), class));
            self.table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.cells.push((cell, class)));
        }
        self
    }

    /// Gives the fact behind each figure in the last column.
    pub fn facts(mut self, fact: impl Fn(&'a T) -> Option<String>) -> Self {
        for (row, item) in self.table.rows.iter_mut().zip(self.listed) {
            if let Some((cell, _)) = row.cells.last_mut()
                && let Cell::Text(text) = cell
            {
                *cell = Cell::Traced(Traced::fact(std::mem::take(text), fact(item)));
            }
        }
        self
    }

    pub fn emphasis(mut self, emphasis: impl Fn(&T) -> Emphasis) -> Self {
        self.table.rows.iter_mut().zip(self.listed).for_each(|(row, item)| row.emphasis = emphasis(item));
        self
    }

    /// For a list that was cut short before it came here.
    pub fn out_of(mut self, count: usize) -> Self {
        self.table.count = count;
        self
    }

    pub fn class(mut self, class: &'static str) -> Self {
        self.table.class = class;
        self
    }

    pub fn note(mut self, note: impl Into<Option<String>>) -> Self {
        self.table.notes.extend(note.into());
        self
    }

    /// What a dash means, said only if the columns so far hold one.
    pub fn dash(self, meaning: &str) -> Self {
        let mut cells = self.table.rows.iter().flat_map(|row| &row.cells);
        let has_dash = cells.any(|(cell, _)| matches!(cell, Cell::Missing));
        self.note(has_dash.then(|| format!("A dash means that {meaning}.")))
    }

    pub fn table(self) -> Table {
        self.table
    }

    pub fn block(self) -> Block {
        Block::Table(self.table)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        Cell::Text(text)
    }
}

impl From<Traced> for Cell {
    fn from(traced: Traced) -> Cell {
        Cell::Traced(traced)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        Cell::Text(text.to_owned())
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Cell {
        value.map_or(Cell::Missing, Into::into)
    }
}
