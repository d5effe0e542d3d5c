//! The ways in which a report is given out.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use wco_report::Report;

use super::Context;
use crate::terminal::{self, summary};

const REPORT_FILE: &str = "report.html";

#[derive(clap::Args)]
pub struct Output {
    /// Write the board report, report.html, into this folder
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

    pub fn give(&self, report: &Report, context: &Context) -> anyhow::Result<()> {
        context.show(report, |report| summary::page(report, self.details))?;
        if context.json {
            terminal::note(summary::warnings(report));
        }
        if let Some(folder) = &self.out {
            write(&folder.join(REPORT_FILE), &wco_dashboard::html_report(report)?)?;
        }
        Ok(())
    }
}

pub fn make_folder(folder: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))
}

pub fn write(path: &Path, page: &str) -> anyhow::Result<()> {
    fs::write(path, page).map_err(|error| unwritable(path, &error))?;
    terminal::say(&format!("Wrote {}", path.display()));
    Ok(())
}

fn unwritable(path: &Path, error: &std::io::Error) -> anyhow::Error {
    anyhow!("Could not write {}: {error}. Give `--out` a folder that you can write to.", path.display())
}
