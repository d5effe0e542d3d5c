//! `wco treasury policy`

use std::path::PathBuf;

use serde_json::json;
use wco_orchestrator::{EXAMPLE_POLICY, ModelChoice, read_file, read_text};

use crate::commands::{CompanyArg, Context};
use crate::terminal::Page;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a commented policy to start from
    Example,
    /// Put a policy in force
    Adopt { file: PathBuf },
    /// Print the policy in force
    Show,
    /// Add the policy's wording as a text file, from which passages are quoted
    AddDocument { file: PathBuf },
    /// Remove such a document, by its name
    RemoveDocument { name: String },
}

pub async fn run(command: Command, company: &CompanyArg, context: &Context) -> anyhow::Result<()> {
    let treasury = company.treasury(context, ModelChoice::default());
    match command {
        Command::Example => context.show_line("policy", EXAMPLE_POLICY.trim_end()),
        Command::Adopt { file } => {
            let version = treasury.await?.adopt(&read_text(&file)?).await?;
            context
                .show(&json!({"version": version}), |_| Page::of(&format!("Version {version} is in force.")))
        }
        Command::Show => {
            let desk = treasury.await?.state().await?;
            let text = desk.policy.ok_or_else(|| {
                anyhow::anyhow!(
                    "No policy has been adopted. `wco treasury policy example` prints one to start from."
                )
            })?;
            context.show(
                &json!({"version": desk.policy_version, "policy": text, "documents": desk.documents}),
                |_| {
                    let mut page = Page::default();
                    page.verbatim(&text);
                    desk.documents.iter().for_each(|name| page.verbatim(&format!("# Document: {name}")));
                    page
                },
            )
        }
        Command::AddDocument { file } => {
            let file = read_file(&file)?;
            treasury.await?.add_document(&file).await?;
            context.show(&json!({"added": file.name}), |_| Page::of("Added. Citations now quote it."))
        }
        Command::RemoveDocument { name } => {
            treasury.await?.remove_document(&name).await?;
            context.show(&json!({"removed": name}), |_| Page::of("Removed."))
        }
    }
}
