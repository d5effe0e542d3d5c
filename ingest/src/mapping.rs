//! A layout that was made by picking columns. It names its files, because headings alone do not tell
//! receivables from payables.

use std::collections::BTreeMap;

use toml_edit::{Array, DocumentMut, Item, value};
use wco_ledger::SourceFile;

use crate::Error;
use crate::export::starter;
use crate::schema::{self, Role};
use crate::text::{decode, quoted};

#[derive(Clone, Debug)]
pub struct Mapping {
    /// Of the layout's own file.
    pub name: String,
    pub files: Vec<String>,
    /// Without `files`.
    layout: DocumentMut,
}

impl Mapping {
    /// For no file yet. `columns` has a heading for each field, or a line's label for a profit and loss.
    pub fn new(
        name: String,
        table: &str,
        columns: &BTreeMap<String, String>,
        headings: &[String],
    ) -> Result<Mapping, Error> {
        let all = starter::pickable();
        let Some(pick) = all.iter().find(|it| it.table == table) else {
            let tables: Vec<_> = all.iter().map(|it| it.table).collect();
            return Err(Error::unusable(format!("{} is no table; use {}", quoted(table), tables.join(", "))));
        };
        let layout = pick.layout(columns, headings).parse();
        let layout = layout.map_err(|_| Error::unusable("those headings cannot be kept; rename them"))?;
        Ok(Mapping { name, files: Vec::new(), layout })
    }

    /// None unless it is a layout that names its files.
    pub fn of(file: &SourceFile) -> Option<Mapping> {
        (schema::role(&file.name) == Some(Role::Layout)).then_some(())?;
        let mut layout: DocumentMut = decode(file).ok()?.parse().ok()?;
        let files = texts(&layout.remove("files")?);
        Some(Mapping { name: file.name.clone(), files, layout })
    }

    pub fn file(&self) -> SourceFile {
        self.file_for(&self.files)
    }

    pub fn file_for(&self, files: &[String]) -> SourceFile {
        let mut layout = self.layout.clone();
        layout["files"] = value(Array::from_iter(files));
        SourceFile { name: self.name.clone(), bytes: layout.to_string().into_bytes() }
    }

    pub fn table(&self) -> &str {
        self.layout.get("table").and_then(Item::as_str).unwrap_or_default()
    }

    /// What was picked for each field.
    pub fn columns(&self) -> BTreeMap<String, String> {
        let picked = ["columns", "rows"].into_iter().filter_map(|key| self.layout.get(key)?.as_table());
        let first = |(field, item): (&str, &Item)| Some((field.to_owned(), texts(item).into_iter().next()?));
        picked.flat_map(|table| table.iter()).filter_map(first).collect()
    }
}

fn texts(item: &Item) -> Vec<String> {
    item.as_array().into_iter().flatten().filter_map(|it| it.as_str().map(str::to_owned)).collect()
}
