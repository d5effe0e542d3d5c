//! `wco rules`

use wco_ledger::{Sort, words};
use wco_orchestrator::NewRule;
use wco_report::RuleUse;

use super::{CompanyArg, Context, Signature};
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List them, each with how many lines of the latest statements it matches
    List,
    /// Sort the bank lines whose text holds the whole words of TEXT. Of two rules that match, the later wins
    Add {
        text: String,
        /// customers, suppliers, scheduled, facility or transfer
        #[arg(long, default_value = "scheduled")]
        to: Sort,
        /// For scheduled: the item's name in the schedule, or a new one such as "Bank fees"
        #[arg(long)]
        item: Option<String>,
        #[command(flatten)]
        signature: Signature,
    },
    /// Remove one, by its id
    Remove {
        id: String,
        #[command(flatten)]
        signature: Signature,
    },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    match args.command {
        Command::List => context.show(&history.rules().await?, |all| list(all)),
        Command::Add { text, to, item, signature } => {
            let added = history.add_rule(&NewRule { text, to, item }, &signature.name(context)).await?;
            context.show(&added, |it| match it.matches {
                0 => Page::of(
                    "Saved. It matches no bank line in the latest stored run. `wco variance BOOKS` tries it on newer books.",
                ),
                count => Page::of(&format!(
                    "Saved. It matches {} in the latest run's statements.",
                    words::count(count, "line")
                )),
            })
        }
        Command::Remove { id, signature } => {
            context.show(&history.remove_rule(&id, &signature.name(context)).await?, |_| Page::of("Removed."))
        }
    }
}

fn list(all: &[RuleUse]) -> Page {
    if all.is_empty() {
        return Page::of("There are no rules. `wco rules add` makes one.");
    }
    let row = |RuleUse { rule, matches }: &RuleUse| {
        let matches = if *matches == 0 { "nothing".to_owned() } else { words::count(*matches, "line") };
        vec![rule.id.short(), rule.text.clone(), rule.target().to_owned(), matches, rule.by.clone()]
    };
    let mut page = Page::default();
    page.table(&["Id", "~Text", "~Sorts to", "Matches", "By"], all.iter().map(row));
    page
}
