//! `wco init`

use std::path::PathBuf;

use serde_json::json;
use wco_ledger::words;

use super::Context;
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make. Files that are already there are kept
    dir: PathBuf,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<()> {
    let (written, folder) = (wco_orchestrator::init(&args.dir)?, args.dir.display());
    context.show(&json!({"written": written}), |_| {
        let mut page = Page::default();
        match written.as_slice() {
            [] => page.paragraph(&format!("{folder} already has every file, so nothing was written.")),
            names => page.paragraph(&format!("Wrote {} in {folder}.", words::list(names))),
        }
        page.paragraph(&format!(
            "Fill in company.toml and the tables that you have, then run `wco analyze {folder}`."
        ));
        page
    })
}
