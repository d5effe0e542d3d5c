//! What a file is, by what it holds.

use wco_ledger::{BankFile, Finding, FindingCode, SourceFile};
use wco_report::{Inspection, StatementSummary};

use crate::export::grid::Grid;
use crate::export::layout::{self, BUILT_IN, Layout};
use crate::export::workbook::{self, Fault};
use crate::export::{self, Export, fit, header, starter};
use crate::sheet::Style;
use crate::text::{decode, nearest, quoted};
use crate::{Answers, Error, bank, company, schema};

/// The layouts and settings that a set of files brings with it.
#[derive(Default)]
pub struct Reader {
    layouts: Vec<Layout>,
    pub style: Style,
    pub answers: Answers,
}

impl Reader {
    pub fn of(files: &[SourceFile], style: Style) -> Result<Reader, Error> {
        let own = files.iter().filter(|file| schema::role(&file.name) == Some(schema::Role::Layout));
        let layouts = own.map(|file| layout::read_own(&file.name, &decode(file)?)).collect::<Result<_, _>>();
        Ok(Reader { layouts: layouts.map_err(Error::unusable)?, style, answers: Answers::of(files)? })
    }

    /// One for each sheet that has any rows, and never none.
    pub fn read(&self, file: &SourceFile) -> Vec<Export> {
        let refused = |problem| vec![refused(&file.name, problem)];
        let mut exports = match (workbook::sheets(file), || decode(file)) {
            (Some(Ok(grids)), _) => grids
                .iter()
                .filter(|grid| !grid.lines.is_empty() && !is_aside(grid))
                .map(|grid| self.grid(grid))
                .collect(),
            (Some(Err(Fault::TooLarge(problem))), _) => refused(problem),
            (Some(Err(Fault::Unopened(why))), _) => vec![unknown(
                &file.name,
                Some(format!(
                    "it cannot be opened as a workbook ({why}); save it again as .xlsx or CSV, with no password"
                )),
            )],
            (None, decoded) => match decoded() {
                Ok(text) => self.text(&file.name, &text).map_or_else(refused, |export| vec![export]),
                Err(_) => vec![unknown(&file.name, Some("it is neither text nor a workbook".to_owned()))],
            },
        };
        // The file itself is used.
        if exports.iter().any(|it| it.inspection.kind != Inspection::UNKNOWN) {
            let findings = exports.iter_mut().flat_map(|it| &mut it.log.findings);
            findings
                .filter(|it| it.code == FindingCode::UnknownFile)
                .for_each(|it| it.code = FindingCode::UnknownSheet);
        }
        exports.extend(exports.is_empty().then(|| unknown(&file.name, None)));
        for export in &mut exports {
            export.inspection.file = file.name.clone();
            export.inspection.statements = export.statements.iter().map(StatementSummary::from).collect();
            export
                .log
                .findings
                .extend(export.statements.iter().filter_map(|it| bank::accounts::check(&file.name, it)));
        }
        exports
    }

    fn text(&self, file: &str, text: &str) -> Result<Export, String> {
        if let Some((format, statements)) = bank::read(file, text) {
            let statements = statements?;
            let rows = statements.iter().map(|it| it.movements.len()).sum();
            let inspection = Inspection {
                kind: "statement".to_owned(),
                layout: Some(format.to_owned()),
                rows,
                ..Inspection::default()
            };
            return Ok(Export { inspection, statements, ..Export::default() });
        }
        if text.trim_start().starts_with('<') && text.contains("</") {
            let why = "it is a web page or XML, and no camt.053 or OFX statement; export it as CSV, or open it in a spreadsheet and save it as .xlsx";
            return Ok(unknown(file, Some(why.to_owned())));
        }
        Ok(self.grid(&Grid::of_text(file, text)?))
    }

    fn grid(&self, grid: &Grid) -> Export {
        if let Some(problem) = grid.too_long() {
            return refused(&grid.file, problem);
        }
        if let Some(export) = export::balance_sheet::read(grid, self.style) {
            return export;
        }
        let found = header::find(grid, layout::for_file(&self.layouts, &grid.file).chain(BUILT_IN.iter()));
        let mut export = match (found, fit::summary_advice(grid)) {
            (Ok(header), _) => export::translate(&header, self.style, &self.answers)
                .unwrap_or_else(|why| unknown(&grid.name(), Some(why))),
            (Err(_), Some(advice)) => unknown(&grid.name(), Some(advice)),
            (Err(why), None) => {
                let mut export = unknown(&grid.name(), why);
                export.inspection.headers = starter::likely_header(grid);
                export
            }
        };
        export.inspection.sheet = grid.sheet.clone();
        export
    }
}

fn is_aside(grid: &Grid) -> bool {
    grid.sheet.as_ref().is_some_and(|name| name.ends_with("Export Tips") || company::is_sheet(name))
}

fn refused(name: &str, problem: String) -> Export {
    let mut export = unknown(name, None);
    export.log.problem(problem);
    export
}

fn unknown(name: &str, why: Option<String>) -> Export {
    let tables = schema::TABLES.map(|table| table.name());
    let hint = nearest(name.split('.').next().unwrap_or_default(), tables)
        .map(|it| format!(" (is it {it}.csv?)"))
        .unwrap_or_default();
    let why = why
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| "no layout fits it; `wco inspect` or the Data page can make one".to_owned());
    let mut export = Export {
        inspection: Inspection { kind: Inspection::UNKNOWN.to_owned(), ..Inspection::default() },
        ..Export::default()
    };
    export.log.findings.push(Finding::warning(
        FindingCode::UnknownFile,
        format!("Not read: {}{hint}, since {why}.", quoted(name)),
    ));
    export
}

/// A statement in any format that is read, or a pain.002.
pub fn bank_file(file: &SourceFile) -> Result<BankFile, Error> {
    crate::limits::check_size([file.bytes.len() as u64].into_iter())?;
    let name = quoted(&file.name);
    if let Some(text) = decode(file).ok().filter(|text| bank::pain002::is_one(text)) {
        let unusable = |(line, why)| Error::unusable(format!("{name} line {line}: {why}; download it again"));
        return bank::pain002::read(&text).map(BankFile::Statuses).map_err(unusable);
    }
    let mut statements = Vec::new();
    for export in Reader::default().read(file) {
        export.log.close(false)?;
        statements.extend(export.statements);
    }
    match statements.is_empty() {
        true => Err(Error::unusable(format!(
            "{name} is neither a bank statement nor a pain.002; give the file that the bank sent"
        ))),
        false => Ok(BankFile::Statements(statements)),
    }
}
