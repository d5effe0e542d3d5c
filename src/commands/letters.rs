//! `wco letters`

use std::path::PathBuf;

use wco_orchestrator::History;
use wco_report::{Letter, LetterKind};

use super::{CompanyArg, Context, Signature, output};
use crate::terminal::{self, Page, Tone};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// statement, customer-terms, supplier-terms, payments or orders
    #[arg(required = true)]
    kind: Option<LetterKind>,
    /// For this customer or supplier alone
    #[arg(long, value_name = "NAME")]
    party: Option<String>,
    /// Write a printable page, and a mail draft of each letter, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the templates, print one, or change it
    Template {
        name: Option<String>,
        /// Use this file's wording
        #[arg(long, value_name = "FILE", requires = "name")]
        from: Option<PathBuf>,
        /// Go back to the built-in wording
        #[arg(long, requires = "name", conflicts_with = "from")]
        reset: bool,
        #[command(flatten)]
        signature: Signature,
    },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    let Some(kind) = args.kind else { return templates(args.command, &history, context).await };
    let letters = history.own_run(History::LATEST).await?.letters(kind, args.party.as_deref()).await?;
    let Some(folder) = args.out.filter(|_| !letters.is_empty()) else {
        return context.show(&letters, |it| page(it));
    };
    output::make_folder(&folder)?;
    output::write(
        &folder.join(format!("{}.html", kind.key())),
        wco_presentation::html_letters(kind.label(), &letters)?,
    )?;
    for (number, letter) in (1..).zip(&letters) {
        let name =
            letter.to.iter().flat_map(|it| it.chars()).map(|it| if it.is_alphanumeric() { it } else { '-' });
        let file = format!("{}-{number:03}-{}.eml", kind.key(), name.take(40).collect::<String>());
        output::write(&folder.join(file), wco_orchestrator::draft(letter)?)?;
        letter.cautions.iter().for_each(|it| terminal::say(it));
    }
    if context.json { terminal::print_json(&letters) } else { Ok(()) }
}

fn page(letters: &[Letter]) -> Page {
    let mut page = Page::default();
    if letters.is_empty() {
        page.paragraph("There is nothing of this kind to send.");
    }
    for letter in letters {
        page.heading(&letter.subject);
        letter.cautions.iter().for_each(|it| page.item(Tone::Caution, "", it));
        page.verbatim(&wco_orchestrator::plain_text(letter));
    }
    page
}

async fn templates(command: Option<Command>, history: &History, context: &Context) -> anyhow::Result<()> {
    let Some(Command::Template { name, from, reset, signature }) = command else { return Ok(()) };
    if let Some(name) = name.as_deref().filter(|_| reset || from.is_some()) {
        let text = from.as_deref().map(wco_orchestrator::read_text).transpose()?;
        history.set_template(name, text.as_deref(), &signature.name(context)).await?;
    }
    let all = history.templates().await?;
    match (all.iter().find(|it| Some(it.name) == name.as_deref()), name) {
        (Some(template), _) => context.show_line("text", template.text.trim_end()),
        (None, Some(name)) => {
            anyhow::bail!("There is no template `{name}`. `wco letters template` lists them.")
        }
        (None, None) => context.show(&all, |all| {
            let mut page = Page::default();
            let rows =
                all.iter().map(|it| vec![it.name.to_owned(), it.purpose.to_owned(), it.fields.join(", ")]);
            page.table(&["Template", "~For", "~Fields"], rows);
            page
        }),
    }
}
