//! `wco token`

use serde_json::json;
use wco_report::{Role, Token, UserName};

use super::{CompanyArg, Context};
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
    /// Print a new bearer token, making the user and the company if they are new
    Create {
        #[arg(long)]
        user: UserName,
        /// viewer, analyst, approver or admin
        #[arg(long)]
        role: Role,
    },
    /// List a company's tokens, by id
    List,
    /// Revoke a token at once
    Revoke { id: String },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let workspace = args.company.workspace(context, matches!(args.command, Command::Create { .. })).await?;
    match args.command {
        Command::Create { user, role } => {
            let token = workspace.enrol(user, role).await?.create_token(role).await?;
            context.show_line("token", token.reveal())
        }
        Command::List => context.show(&workspace.tokens().await?, |tokens| list(tokens)),
        Command::Revoke { id } => {
            workspace.revoke_token(&id).await?;
            context.show(&json!({"revoked": id}), |_| Page::of("Revoked."))
        }
    }
}

fn list(tokens: &[Token]) -> Page {
    if tokens.is_empty() {
        return Page::of("There are no tokens. `wco token create` makes one.");
    }
    let row = |it: &Token| {
        vec![
            it.id.clone(),
            it.user.to_string(),
            it.role.key().to_owned(),
            it.created_at.strftime("%F").to_string(),
        ]
    };
    let mut page = Page::default();
    page.table(&["Id", "User", "Role", "Made"], tokens.iter().map(row));
    page
}
