//! `wco doctor`

use std::path::PathBuf;

use anyhow::ensure;
use wco_ledger::words;
use wco_orchestrator::{Diagnosis, Health};

use super::{Context, ModelArgs};
use crate::terminal::{self, Page, Tone};

#[derive(clap::Args)]
pub struct Args {
    /// Also read these books, and test the models that their settings choose
    books: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let choice = args.model.choice();
    let diagnoses = terminal::watch(async |_| {
        wco_orchestrator::diagnose(&context.environment, args.books, &choice).await
    })
    .await;
    context.show(&diagnoses, |diagnoses| page(diagnoses))?;
    let failed: Vec<_> = diagnoses
        .iter()
        .filter(|it| it.health == Health::Failed)
        .map(|it| format!("the {}", it.part))
        .collect();
    ensure!(failed.is_empty(), "Fix {}, then run this again.", words::list(&failed));
    Ok(())
}

fn page(diagnoses: &[Diagnosis]) -> Page {
    let mut page = Page::default();
    for diagnosis in diagnoses {
        let (tone, word) = match diagnosis.health {
            Health::Ok => (Tone::Good, "ok"),
            Health::Off => (Tone::Quiet, "off"),
            Health::Failed => (Tone::Bad, "FAILED"),
        };
        page.item(tone, &format!("{word:<8}{:<11}", diagnosis.part), &diagnosis.message);
    }
    page
}
