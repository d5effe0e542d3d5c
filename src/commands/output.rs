//! The ways in which a report is given out.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use wco_ledger::words;
use wco_orchestrator::History;
use wco_presentation::Reader;
use wco_report::{ExpectedFlows, Pack, Recommendation, Report, Sendable, State};

use super::Context;
use crate::terminal::{self, summary};

const REPORT_FILE: &str = "report.html";

#[derive(clap::Args)]
pub struct Output {
    /// Write the board pack, its appendix, the two workbooks and each action's worklist into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also print each action's advice, assumptions, risks, questions and scores
    #[arg(long)]
    details: bool,
}

impl Output {
    /// Called before a run, so that a wrong path costs no model calls.
    pub fn prepare(&self) -> anyhow::Result<()> {
        self.out.as_deref().map_or(Ok(()), make_folder)
    }

    /// With the run's own flows, one that was not saved gets its workbooks too.
    pub async fn give_workbooks(
        &self,
        report: &Report,
        flows: Option<Vec<ExpectedFlows>>,
        context: &Context,
    ) -> anyhow::Result<()> {
        let Some(folder) = &self.out else { return Ok(()) };
        let sendable = match flows {
            Some(flows) => Sendable { report: report.clone().into(), flows, pack: Pack::default() },
            None => {
                let history = History::open(&context.environment, Some(report.company_id.as_str())).await?;
                history.run(&report.run.to_string()).await?.sendable().await?
            }
        };
        [Reader::Internal, Reader::Lender].into_iter().try_for_each(|reader| {
            write(
                &folder.join(format!("{}.xlsx", reader.file_stem())),
                wco_presentation::workbook(&sendable, reader)?,
            )
        })
    }

    pub fn has_folder(&self) -> bool {
        self.out.is_some()
    }

    /// Prints one form of the report, and writes the files from another.
    pub fn give_apart(&self, printed: &Report, report: &Report, context: &Context) -> anyhow::Result<()> {
        if context.json {
            terminal::print_report_json(printed)?;
            terminal::note(summary::warnings(report));
        } else {
            terminal::print(&summary::page(printed, self.details).into_text())?;
        }
        if let Some(folder) = &self.out {
            write(&folder.join("board.html"), wco_presentation::html_board(report)?)?;
            write(&folder.join(REPORT_FILE), wco_presentation::html_report(report)?)?;
            write_worklists(report, &folder.join(format!("worklists-{}", report.run.short())))?;
        }
        Ok(())
    }
}

/// Each run has a folder of its own, so that no list of bills outlives the plan that it is part of.
fn write_worklists(report: &Report, folder: &Path) -> anyhow::Result<()> {
    let all = (1..).zip(&report.recommendations);
    let to_do: Vec<_> = all
        .filter(|(_, it)| it.held_back.is_none() && it.state != State::Rejected && it.worklist.count > 0)
        .collect();
    for (number, advice) in &to_do {
        make_folder(folder)?;
        let path = folder.join(format!("{number:02}-{}.csv", advice.key));
        replace(&path, worklist(report, advice)?).map_err(|error| unwritable(&path, &error))?;
    }
    if !to_do.is_empty() {
        terminal::say(&format!("Wrote {} to {}", words::count(to_do.len(), "worklist"), folder.display()));
    }
    Ok(())
}

/// As CSV, with a warning if the run did not keep all of it.
pub fn worklist(report: &Report, advice: &Recommendation) -> anyhow::Result<String> {
    let list = &advice.worklist;
    if list.items.len() < list.count {
        let [kept, all] = [list.items.len(), list.count].map(|count| words::number(count as f64, 0));
        terminal::say(&format!(
            "warning: The worklist of {} holds the first {kept} of its {all} entries.",
            advice.key
        ));
    }
    Ok(wco_presentation::worklist_csv(list, report.currency)?)
}

pub fn make_folder(folder: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    replace(path, content).map_err(|error| unwritable(path, &error))?;
    terminal::say(&format!("Wrote {}", path.display()));
    Ok(())
}

/// The file is private, as a temporary one is, and a failure leaves the earlier one whole.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    // A pipe or a device cannot be replaced.
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return fs::write(path, content);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(content.as_ref())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

fn unwritable(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("Could not write {}: {error}. Give `--out` a folder that you can write to.", path.display())
}
