//! `wco judge`

use anyhow::ensure;
use wco_report::{Calibration, DamageResult};

use super::{Context, ModelArgs};
use crate::terminal::{self, MISSING, Page, Tone, scores};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Count how often the judge ranks sound advice above copies that code has damaged
    Calibrate(ModelArgs),
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let Command::Calibrate(model) = args.command;
    let choice = model.choice();
    let calibration = terminal::watch(async |progress| {
        wco_orchestrator::calibrate(&context.environment, &choice, progress).await
    })
    .await?;
    context.show(&calibration, page)?;
    ensure!(
        !calibration.incomplete,
        "The calibration is incomplete, because calls to the judge failed. Run it again once they work."
    );
    Ok(())
}

fn page(calibration: &Calibration) -> Page {
    let mut page = Page::default();
    page.title(&format!(
        "How often {} ranks the sound advice higher, under rubric {}",
        calibration.model.judge, calibration.rubric
    ));
    let columns: Vec<_> =
        ["Damage".to_owned()].into_iter().chain(scores::columns()).chain(["".to_owned()]).collect();
    page.table(&columns, calibration.damages.iter().map(row));
    page.aside("* is the dimension that should fall, four times in five. Padding should raise the total at most one time in five.");
    page.gap();
    match calibration.damages.iter().all(|damage| damage.passed == Some(true)) {
        _ if calibration.incomplete => page.item(Tone::Bad, "", "Incomplete: some advice was not scored, so this neither passes nor fails the judge."),
        true => page.item(Tone::Good, "", "This judge notices each of these faults. They are gross ones, so that is a floor."),
        false => page.item(Tone::Bad, "", "Do not rely on this judge's scores, or let them amend prompts. Try another with `--judge-model`."),
    }
    page.item(Tone::Quiet, "", &format!("{}.", scores::usage(&calibration.model)));
    page
}

fn row(result: &DamageResult) -> Vec<String> {
    let cells = result.tallies.iter().map(|tally| {
        let mark = if tally.dimension.is_some() && tally.dimension == result.aimed_at { "* " } else { "" };
        format!("{mark}{} of {}", tally.sound_higher, result.pairs)
    });
    let verdict = match (result.passed, result.aimed_at, result.tallies.last()) {
        (None, ..) => MISSING.to_owned(),
        (Some(true), ..) => "pass".to_owned(),
        (Some(false), None, Some(total)) => format!("FAIL: {} rose", total.damaged_higher),
        (Some(false), ..) => "FAIL".to_owned(),
    };
    [result.damage.clone()].into_iter().chain(cells).chain([verdict]).collect()
}
