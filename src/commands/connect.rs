//! `wco connect`

use std::path::PathBuf;

use serde_json::json;
use wco_orchestrator::{ConnectRequest, System, Url};

use super::Context;
use crate::terminal::{self, Page};

#[derive(clap::Args)]
#[command(
    after_help = "Set WCO_ERP_SECRET to the app's client secret, or for ERPNext to KEY:SECRET. It is needed only this once."
)]
pub struct Args {
    /// xero, quickbooks or erpnext
    system: System,
    /// The folder to keep the books in
    books: PathBuf,
    /// The id of the app that you have registered with Xero or Intuit
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    /// That app's redirect address. Nothing need listen there
    #[arg(long, value_name = "URL", default_value = "http://localhost:8976/callback")]
    redirect: String,
    /// Which company, if Xero or ERPNext has several
    #[arg(long, value_name = "NAME")]
    company: Option<String>,
    /// Your ERPNext site, or a sandbox in place of the service's own API
    #[arg(long)]
    url: Option<Url>,
    /// In place of the service's own address for tokens
    #[arg(long, value_name = "URL")]
    token_url: Option<Url>,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let Args { system, books, client_id, redirect, company, url, token_url } = args;
    let request =
        ConnectRequest { system, folder: books.clone(), client_id, redirect, company, url, token_url };
    let consent = |link: &Url| {
        terminal::say(
            "Open this link and allow access. Then paste the address at which your browser ends, even if that page does not load:",
        );
        terminal::say(link.as_str());
        std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default()
    };
    let name = wco_orchestrator::connect(&context.environment, request, consent).await?;
    context.show(&json!({"system": system, "company": name}), |_| {
        let folder = books.display();
        Page::of(&format!(
            "{folder} is connected to {name} in {}. `wco sync {folder}` fetches its books.",
            system.name()
        ))
    })
}
