//! Puts a set of files together: the books' own tables, and whatever else can be recognised.

use rayon::prelude::*;
use wco_ledger::{Finding, FindingCode, Id, SourceFile};
use wco_report::Inspection;

use crate::assemble::Input;
use crate::bank::accounts::Filed;
use crate::export::{Export, Listed, Report};
use crate::log::Log;
use crate::recognise::Reader;
use crate::schema::{self, Role, TABLES};
use crate::sheet::Sheet;
use crate::source::{self, Source};
use crate::text::{quoted, shown};
use crate::{Answers, Error, company, limits};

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
    let reader = Reader::of(files, company.style)?;
    let mut exports = Vec::new();
    let mut input = Input::new(company, false, log);
    for (table, file) in tables {
        let is_loose = loose.contains(&file.name.as_str());
        let id = Id::at(input.sources.len());
        let own = (!is_loose).then(|| Sheet::from_file(table, file, id, reader.style, &mut input.log));
        match own {
            Some(Ok(sheet)) => {
                input.sheets.extend(sheet);
                input.sources.push(Source::own(id, &file.name));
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
    exports.into_iter().for_each(|export| input.take(export));
    source::date_by_names(&mut input.sources, reader.style.date_order);
    input.answers = Answers::of(files)?;
    Ok(input)
}

impl Input<'_> {
    fn take(&mut self, export: Export) {
        let Export { inspection, listed, statements, report, title, log } = export;
        let Inspection { file, sheet, as_of, columns, .. } = inspection;
        let id = Id::at(self.sources.len());
        let name = sheet.map_or(file.clone(), |sheet| format!("{file}, sheet {}", shown(&sheet)));
        let is_used = listed.is_some() || report.is_some() || !statements.is_empty();
        match listed {
            Some(listed) => {
                self.listed.push(Listed { file: id, ..listed });
                self.logs.push((id, log));
            }
            None => self.log.absorb(log),
        }
        if is_used {
            let filed = |statement| Filed { file: id, name: name.clone(), statement };
            self.statements.extend(statements.into_iter().map(filed));
            let stated_on = match report {
                Some(Report::ProfitAndLoss(_)) => source::last_date(&title, self.company.style.date_order),
                _ => as_of,
            };
            let columns = columns.into_iter().collect();
            self.sources.push(Source {
                name,
                is_own: false,
                title,
                columns,
                stated_on,
                report,
                ..Source::own(id, &file)
            });
        }
    }
}
