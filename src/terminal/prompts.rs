//! Prompt versions and experiments.

use wco_ledger::words;
use wco_report::{Author, Conclusion, Dimension, Evidence, Experiment, PromptVersion, Sample};

use super::{MISSING, Page, Tone, scores};

pub fn list(versions: &[PromptVersion]) -> Page {
    let mut page = Page::default();
    let row = |it: &PromptVersion| {
        let latest = it.scores.first();
        vec![
            it.agent.key().to_owned(),
            it.version.to_string(),
            format!("{}{}", it.status.label(), if it.in_force { ", in force" } else { "" }),
            it.dimension.map_or("", Dimension::label).to_owned(),
            latest.map_or(0, |sample| sample.count).to_string(),
            latest.map_or(MISSING.to_owned(), |sample| format!("{:.2}", sample.means.overall)),
            latest.map(|sample| sample.yardstick.judge.clone()).unwrap_or_default(),
        ]
    };
    page.table(
        &["Agent", ">Version", "Status", "Aimed at", ">Scores", ">Mean", "Judge"],
        versions.iter().map(row),
    );
    page
}

pub fn show(prompt: &PromptVersion, experiments: &[Experiment]) -> Page {
    let mut page = Page::default();
    let in_force = if prompt.in_force { ", in force" } else { "" };
    page.title(&format!(
        "{} prompt, version {}: {}{in_force}",
        prompt.agent.label(),
        prompt.version,
        prompt.status.label()
    ));
    if let (Some(parent), Some(text), Some(cause)) = (prompt.parent, &prompt.amendment, &prompt.cause) {
        let author = if prompt.author == Some(Author::Model) {
            "drafted by the model"
        } else {
            "from the plain template"
        };
        page.heading(&format!("Amendment to version {parent}, {author}"));
        page.item(Tone::Plain, "  ", text);
        page.item(Tone::Quiet, "  Cause: ", cause);
    }
    prompt.evidence.iter().for_each(|it| evidence(&mut page, it));
    if !prompt.events.is_empty() {
        page.heading("History");
    }
    for event in &prompt.events {
        let by = event.by.as_ref().map(|by| format!(" ({by})")).unwrap_or_default();
        page.item(
            Tone::Plain,
            &format!("  {}  ", event.at.strftime("%Y-%m-%d")),
            &format!("Now {}{by}. {}", event.status.label(), event.reason),
        );
        scores::gains(&mut page, &event.gains);
    }
    if !prompt.scores.is_empty() {
        page.heading("Scores");
        let columns: Vec<_> =
            ["Adviser", "Judge", ">Count"].map(String::from).into_iter().chain(scores::columns()).collect();
        page.table(&columns, prompt.scores.iter().map(sample));
    }
    for it in experiments {
        page.heading(&format!("Experiment of {}", it.created_at.strftime("%Y-%m-%d")));
        page.item(Tone::Plain, "  ", &conclusion(it));
    }
    page.heading("The whole instruction");
    prompt.instruction.lines().for_each(|line| page.item(Tone::Plain, "  ", line));
    page
}

fn evidence(page: &mut Page, evidence: &Evidence) {
    let runs: Vec<_> = evidence.runs.iter().map(|(run, _)| run.short()).collect();
    page.heading("Evidence");
    page.item(Tone::Plain, "  Runs: ", &runs.join(", "));
    for example in &evidence.examples {
        page.item(Tone::Plain, &format!("  Marked {}: ", example.mark), &example.text);
        page.item(Tone::Quiet, "    Judge: ", &example.reason);
    }
    let conduct = evidence.conduct;
    if let Some(median) = conduct.median_milliseconds {
        let calls = words::count(conduct.calls, "earlier call");
        let counts = format!(
            "{} failed, {} repaired, {} ungrounded",
            conduct.failures, conduct.repairs, conduct.ungrounded
        );
        page.item(
            Tone::Plain,
            "  ",
            &format!("Of {calls}: {counts}; median {} ms.", words::number(median, 0)),
        );
    }
}

fn sample(sample: &Sample) -> Vec<String> {
    let by = &sample.yardstick;
    let means = Dimension::and_total().map(|dimension| format!("{:.2}", sample.means.of(dimension)));
    [by.adviser.clone(), format!("{}, rubric {}", by.judge, by.rubric), sample.count.to_string()]
        .into_iter()
        .chain(means)
        .collect()
}

pub fn experiment(experiment: &Experiment) -> Page {
    let mut page = Page::default();
    page.title(&conclusion(experiment));
    scores::gains(&mut page, &experiment.gains);
    if !experiment.left_out.is_empty() {
        page.heading("Left out");
        page.table(
            &["Run", "~Why"],
            experiment.left_out.iter().map(|it| vec![it.run.short(), it.reason.clone()]),
        );
    }
    if let Some(model) = &experiment.model {
        page.gap();
        page.item(
            Tone::Quiet,
            "",
            &format!(
                "Adviser {}, judge {}: {}. No prompt was changed.",
                model.adviser,
                model.judge,
                scores::usage(model)
            ),
        );
    }
    page
}

fn conclusion(it: &Experiment) -> String {
    let finding = match it.conclusion {
        Conclusion::Better => "better",
        Conclusion::Worse => "worse",
        Conclusion::NotEnoughEvidence => "not enough evidence",
    };
    format!(
        "Version {} against version {}, on {}: {finding}.",
        it.candidate,
        it.baseline,
        words::count(it.cases.len(), "case")
    )
}
