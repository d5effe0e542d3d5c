//! Puts a set of files together: the books' own tables, and whatever else can be recognised.

use foldhash::HashSet;
use rayon::prelude::*;
use wco_ledger::{Date, Finding, FindingCode, Id, SourceFile, Table, words};
use wco_report::Inspection;

use crate::assemble::Input;
use crate::bank::accounts::Filed;
use crate::export::Export;
use crate::log::Log;
use crate::recognise::Reader;
use crate::schema::{self, Role, TABLES};
use crate::sheet::Sheet;
use crate::text::quoted;
use crate::{Error, company, limits};

/// Files in `loose` are named as tables, but have headings or totals among their rows.
pub fn input<'a>(files: &'a [SourceFile], loose: &[&str]) -> Result<Input<'a>, Error> {
    limits::check_size(files.iter().map(|file| file.bytes.len() as u64))?;
    let mut log = Log::default();
    let with_role = |role| files.iter().filter(move |file| schema::role(&file.name) == Some(role));
    let mut only = |role| match with_role(role).collect::<Vec<_>>()[..] {
        [one, other, ..] => {
            log.problem(format!("{} and {} stand for the same file; keep one", one.name, other.name));
            Some(one)
        }
        ref found => found.first().copied(),
    };
    let company = company::of_files(only(Role::Company), with_role(Role::Other))?;
    let tables: Vec<_> =
        TABLES.iter().filter_map(|table| Some((*table, only(Role::Table(*table))?))).collect();
    let (reader, mut exports) = (Reader::of(files, company.style)?, Vec::new());
    let mut input = Input::new(company, false, log);
    for (table, file) in tables {
        let is_loose = loose.contains(&file.name.as_str());
        let own = (!is_loose)
            .then(|| Sheet::from_file(table, file, Id::at(input.files.len()), reader.style, &mut input.log));
        match own {
            Some(Ok(sheet)) => {
                input.sheets.extend(sheet);
                input.files.push(file.name.clone());
            }
            own => match reader.read(file) {
                found
                    if found.iter().any(|it| {
                        it.inspection.kind == table.name() || it.inspection.kind == "statement"
                    }) =>
                {
                    exports.extend(found)
                }
                _ => input.log.problems.extend(own.and_then(Result::err)),
            },
        }
    }
    let mut others: Vec<&SourceFile> = Vec::new();
    for file in with_role(Role::Other).chain(with_role(Role::Unread)) {
        match others.iter().find(|other| !file.bytes.is_empty() && other.bytes == file.bytes) {
            Some(first) => input.log.findings.push(Finding::warning(
                FindingCode::SameDocuments,
                format!("{} is a copy of {}, so it counts once.", quoted(&file.name), quoted(&first.name)),
            )),
            None => others.push(file),
        }
    }
    exports.par_extend(others.par_iter().flat_map_iter(|file| reader.read(file)));
    input.take(exports);
    Ok(input)
}

fn name(it: &Inspection) -> String {
    it.sheet
        .as_ref()
        .map_or(it.file.clone(), |sheet| format!("{}, sheet {}", it.file, crate::text::shown(sheet)))
}

impl Input<'_> {
    fn take(&mut self, mut exports: Vec<Export>) {
        // The newest first, so that it is the one kept.
        exports.sort_by_key(|it| std::cmp::Reverse(it.inspection.as_of));
        let mut kept: Vec<Export> = Vec::new();
        for export in exports {
            match self.outranked(&export, &kept) {
                Some(why) => self.log.findings.push(Finding::warning(
                    FindingCode::SameDocuments,
                    format!("Not used: {}, since {why}.", quoted(&name(&export.inspection))),
                )),
                None => kept.push(export),
            }
        }
        for Export { inspection, listed, statements, log } in kept {
            self.log.absorb(log);
            if listed.is_none() && statements.is_empty() {
                continue;
            }
            let (file, name) = (Id::at(self.files.len()), name(&inspection));
            self.dates
                .extend(inspection.as_of.filter(|_| statements.is_empty()).map(|date| (name.clone(), date)));
            self.listed.extend(listed.map(|listed| crate::export::Listed { file, ..listed }));
            self.statements.extend(statements.into_iter().map(|statement| Filed {
                file,
                name: name.clone(),
                statement,
            }));
            self.files.push(name);
        }
    }

    /// Why an export is not to be used beside the others, if it is not.
    fn outranked(&self, export: &Export, kept: &[Export]) -> Option<String> {
        let table = export.listed.as_ref()?.table;
        if let Some(own) = self.sheets.iter().find(|sheet| sheet.table == table) {
            return Some(format!(
                "{} is the {} table, and may hold the same documents; to read both, rename that",
                own.file,
                table.name()
            ));
        }
        let keys = |it: &'_ Export| -> HashSet<Vec<String>> {
            let width = if matches!(table, Table::Receivables | Table::Payables) { 3 } else { 1 };
            it.listed
                .iter()
                .flat_map(|it| &it.records)
                .map(|it| {
                    schema::fields(table).take(width).map(|field| it.shown(field).to_lowercase()).collect()
                })
                .collect()
        };
        let is_snapshot = matches!(table, Table::Receivables | Table::Payables | Table::Inventory);
        let is_later = |other: &&Export| {
            is_snapshot
                && other.inspection.kind == table.name()
                && export.inspection.as_of.is_some_and(|own| Some(own) < other.inspection.as_of)
        };
        let later = kept.iter().filter(is_later).find(|other| !keys(other).is_disjoint(&keys(export)))?;
        Some(format!("{} holds the same documents at a later date", name(&later.inspection)))
    }

    /// The latest that its reports give, or else its statements.
    pub fn own_date(&self) -> Option<Date> {
        let of_statements = || self.statements.iter().filter_map(|it| it.statement.last_day()).max();
        self.dates.iter().map(|(_, date)| *date).max().or_else(of_statements)
    }

    pub fn differing_dates(&self, as_of: Date) -> Option<Finding> {
        let others: Vec<_> = self
            .dates
            .iter()
            .filter(|(_, date)| *date != as_of)
            .map(|(name, date)| format!("{name} is of {}", words::date(*date)))
            .collect();
        let message = format!(
            "The files are of different dates: the books stand at {}, but {}. Export them all as of one day.",
            words::date(as_of),
            words::list(&others)
        );
        (!others.is_empty()).then(|| Finding::warning(FindingCode::DatesDiffer, message))
    }
}
