//! `wco invite`

use wco_report::{Role, UserName};

use super::serve::USUAL_PORT;
use super::{CompanyArg, Context};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    user: UserName,
    /// viewer, analyst, approver or admin
    #[arg(long)]
    role: Role,
    #[command(flatten)]
    company: CompanyArg,
    /// Where browsers reach the server
    #[arg(long, env = "WCO_URL", default_value_t = format!("http://127.0.0.1:{USUAL_PORT}"))]
    url: String,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let code = args.company.workspace(context, false).await?.invite(args.user, args.role).await?;
    context.show_line("link", &wco_dashboard::welcome_link(&args.url, &code))
}
