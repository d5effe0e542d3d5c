//! Books as one JSON document. Its lists become the same sheets that a folder's tables do.

mod lists;
mod settings;

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use wco_ledger::{Date, Finding, FindingCode, Id, Level, SourceFile, Table};

use crate::assemble::Input;
use crate::log::{Kind, Log};
use crate::sheet::{Cell, Entry, Sheet, plain_date};
use crate::text::{decode, nearest, newlines, quoted};
use crate::{Error, Options, limits, schema};

const FIGURES: [&str; 3] = ["opening_cash_balance", "monthly_revenue", "monthly_cogs"];

const UNKNOWN_KEY: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::UnknownKey,
    what: "These keys are not used",
    advice: "The manual lists the document's keys.",
};

/// Values stay as they were written, so that no amount passes through a float.
#[derive(serde::Deserialize)]
struct Object<'a>(#[serde(borrow)] BTreeMap<String, &'a RawValue>);

struct Document<'a> {
    file: &'a str,
    text: &'a str,
    root: Object<'a>,
}

pub fn input<'a>(source: &'a SourceFile, options: &Options) -> Result<Input<'a>, Error> {
    limits::check_size([source.bytes.len() as u64].into_iter())?;
    let (file, text) = (source.name.as_str(), decode(source).map_err(Error::unusable)?);
    let root = serde_json::from_str(&text).map_err(|error| {
        Error::unusable(format!("{file} is not a JSON object: {error}; correct it there"))
    })?;
    let document = Document { file, text: &text, root };
    let mut log = Log::default();
    document.check_keys(&mut log)?;
    let mut company = settings::read(&document)?;

    let mut sheets = Vec::new();
    for list in &lists::LISTS {
        let objects = document.objects(list.key)?;
        if list.table == Table::Receivables && company.as_of.is_none() {
            // Under --as-of the books' own date is only compared with it, and is not the one they are read at.
            let log = if options.as_of.is_none() { &mut log } else { &mut Log::default() };
            company.as_of = commonest_date(&objects, log);
        }
        sheets.extend(list.sheet(file, &objects));
    }
    let as_of = options.as_of.or(company.as_of).unwrap_or(options.today);
    let last_whole_month = ((as_of + 1).month() + -1).to_string();
    let [cash, revenue, cogs] = FIGURES;
    sheets.extend(document.single_row(file, Table::Accounts, "Operating", &[cash]));
    sheets.extend(document.single_row(file, Table::Financials, &last_whole_month, &[revenue, cogs]));
    Ok(Input {
        sources: vec![crate::source::Source::own(Id::at(0), file)],
        sheets,
        ..Input::new(company, true, log)
    })
}

impl Object<'_> {
    /// A value as a table's cell would hold it. None if it is missing, null or empty.
    fn cell(&self, key: &str) -> Option<String> {
        let written = self.0.get(key)?.get();
        let text = match written.as_bytes().first()? {
            b'"' => serde_json::from_str(written).unwrap_or_else(|_| written.to_owned()),
            b'n' => return None,
            b'-' | b'0'..=b'9' => written.to_lowercase(),
            _ => written.to_owned(),
        };
        (!text.trim().is_empty()).then_some(text)
    }

    fn date(&self, key: &str) -> Option<Date> {
        plain_date(&self.cell(key)?)
    }
}

impl<'a> Document<'a> {
    fn check_keys(&self, log: &mut Log) -> Result<(), Error> {
        let data = || lists::LISTS.iter().map(|list| list.key).chain(FIGURES);
        if !data().any(|key| self.root.0.contains_key(key)) {
            let keys = data().collect::<Vec<_>>().join(", ");
            return Err(Error::unusable(format!(
                "{} holds no books; give at least one of {keys}",
                self.file
            )));
        }
        let known = || data().chain(settings::KEYS);
        for key in self.root.0.keys().filter(|key| !known().any(|known| known == *key)) {
            let hint = nearest(key, known()).map(|like| format!(", perhaps meant as `{like}`"));
            log.note(&UNKNOWN_KEY, self.file, self.line(key), || quoted(key) + &hint.unwrap_or_default());
        }
        Ok(())
    }

    /// A list's objects, each with its line.
    fn objects(&self, key: &str) -> Result<Vec<(u32, Object<'a>)>, Error> {
        let Some(list) = self.root.0.get(key) else { return Ok(Vec::new()) };
        let misshapen =
            |line| Error::unusable(format!("{} line {line}: `{key}` must be a list of objects", self.file));
        let values: Option<Vec<&RawValue>> =
            serde_json::from_str(list.get()).map_err(|_| misshapen(self.line(key)))?;
        let (mut line, mut counted) = (1, 0);
        let object = |value: &'a RawValue| {
            let offset = self.offset(value);
            line += newlines(&self.text.as_bytes()[counted..offset]);
            counted = offset;
            serde_json::from_str(value.get()).map(|object| (line, object)).map_err(|_| misshapen(line))
        };
        values.into_iter().flatten().map(object).collect()
    }

    /// A table of one row: a first cell that the document implies, then the values of `keys`.
    fn single_row<'f>(
        &self,
        file: &'f str,
        table: Table,
        first: &str,
        keys: &[&'static str],
    ) -> Option<Sheet<'f>> {
        let cells: Option<Vec<_>> = keys.iter().map(|key| self.root.cell(key)).collect();
        let cells = [first.to_owned()].into_iter().chain(cells?).map(|it| Cell::Text(it.into()));
        let entry = Entry {
            line: self.line(keys.first()?),
            fingerprint: 0,
            cells: schema::fields(table).zip(cells).collect(),
        };
        let headers = schema::columns(table).take(1).chain(keys.iter().copied()).map(str::to_owned).collect();
        Some(Sheet::from_list(table, (file, Id::at(0)), None, headers, vec![entry]))
    }

    fn line(&self, key: &str) -> u32 {
        self.root.0.get(key).map_or(1, |value| newlines(&self.text.as_bytes()[..self.offset(value)]) + 1)
    }

    /// A raw value is a slice of the text.
    fn offset(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.text.as_ptr().addr()
    }
}

/// The day on which most invoices were as old as they say. Of days that tie, the latest.
fn commonest_date(invoices: &[(u32, Object<'_>)], log: &mut Log) -> Option<Date> {
    let mut counts = BTreeMap::new();
    for (_, invoice) in invoices {
        let days = invoice.cell("days_outstanding").and_then(|days| days.parse::<f64>().ok());
        let day = invoice.date("issue_date").zip(days.filter(|days| days.abs() < 36_500.0));
        if let Some(day) =
            day.and_then(|(issued, days)| (issued + days as i32).to_string().parse::<Date>().ok())
        {
            *counts.entry(day).or_insert(0_usize) += 1;
        }
    }
    let (day, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    let reason = "the commonest issue_date plus days_outstanding";
    let message =
        format!("The books give no as_of, so they are read as of {day}, {reason}. Set as_of to change it.");
    log.findings.push(Finding::info(FindingCode::AsOfInferred, message));
    Some(day)
}
