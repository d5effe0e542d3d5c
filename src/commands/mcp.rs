//! `wco mcp`

use rmcp::ServiceExt;

use super::{CompanyArg, Context};
use crate::assistant::Tools;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    company: CompanyArg,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let tools = Tools::new(context.service().await?, args.company.company);
    tools.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
