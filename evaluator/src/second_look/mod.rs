//! One call in which the cash-flow adviser reviews the run, and drafts the notes to the lender and the board.

mod concerns;
mod sorting;

use serde::Deserialize;
use wco_agents::{Analysis, Brief, Draft, Roadmap, Subject, guard};
use wco_ledger::{Finding, FindingCode, words};
use wco_llm::{AskError, Request, Role, Schema, Session};
use wco_report::{Agent, Concern, ConcernKind, Query, SecondLook};

pub use sorting::columns;

const MOST_CONCERNS: usize = 4;
const WHY_CHARS: usize = 300;
const DRAFT_CHARS: usize = 700;
const NAMED: usize = 5;
const LOW_POINT: &str = "{forecast.lowest_cash}";

#[derive(Debug, Deserialize)]
struct Reply {
    concerns: Vec<Raised>,
    lender_note: String,
    board_paragraph: String,
}

#[derive(Debug, Deserialize)]
struct Raised {
    why: String,
    kind: ConcernKind,
    about: String,
}

/// None if the model gave nothing, and then the findings say why. `instruction` is the cash-flow agent's.
#[tracing::instrument(name = "review", skip_all, fields(kind = "AGENT"))]
pub async fn review(
    session: &Session,
    instruction: &str,
    analysis: &Analysis,
    roadmap: &Roadmap,
) -> (Option<SecondLook>, Vec<Finding>) {
    let brief = brief(analysis, roadmap);
    let kinds = [
        "missing_cost",
        "at_odds_with_history",
        "sliding_customer",
        "payment_clash",
        "seasonal_excess",
        "rests_on_one_party",
    ];
    let concern = Schema::object([
        ("why", Schema::text("One sentence, with no figure")),
        ("kind", Schema::choice(kinds)),
        ("about", Schema::text("")),
    ]);
    let draft = || Schema::text("A short paragraph, with figures only as placeholders");
    let request = Request {
        label: "cash_flow.review".to_owned(),
        system: format!("{instruction}{}", include_str!("task.md")),
        user: format!("{}\nReview this run.", analysis.send(&brief)),
        schema: Schema::object([
            ("concerns", Schema::list(concern, 0, MOST_CONCERNS)),
            ("lender_note", draft()),
            ("board_paragraph", draft()),
        ]),
    };
    let check = |reply: &Reply| {
        let texts = [&reply.lender_note, &reply.board_paragraph];
        guard(None, || {
            texts.into_iter().try_for_each(|it| brief.check(&Draft::new(it))).map_err(|it| it.to_string())
        })
    };
    let (asked, categories) =
        tokio::join!(session.ask(Role::Adviser, request, check), sorting::categories(session, analysis));
    let (reply, finding) = match asked {
        Ok(reply) => (reply, None),
        Err(AskError::Rejected { reply, .. }) => (
            reply,
            Some(Finding::info(
                FindingCode::ModelUngrounded,
                "A draft held figures of the model's own, and is withheld.",
            )),
        ),
        Err(AskError::Failed(failure)) => {
            return (
                None,
                vec![Finding::warning(failure.code(), format!("No model reviewed this run. {failure}"))],
            );
        }
        Err(AskError::Rehearsal) => return (None, Vec::new()),
    };
    let written = |text: &str, most| {
        let draft = Some(Draft::new(text)).filter(|it| !it.is_empty() && brief.check(it).is_ok())?;
        Some(analysis.aliases.reveal(&draft.clipped(most).fill(brief.listed(), analysis.currency())))
    };
    let checked = |it: &Raised| {
        let (about, question) = concerns::check(it.kind, it.about.trim(), analysis, roadmap)?;
        Some(Concern { kind: it.kind, about, question, why: written(&it.why, WHY_CHARS).unwrap_or_default() })
    };
    let mut concerns: Vec<_> = reply.concerns.iter().filter_map(checked).collect();
    let refuted = reply.concerns.len() - concerns.len();
    concerns.dedup_by(|one, other| one.question == other.question);
    let [lender_note, board_paragraph] = [&reply.lender_note, &reply.board_paragraph]
        .map(|it| Some(to_go_out(analysis, written(it, DRAFT_CHARS)?, it.contains(LOW_POINT))));
    let look = SecondLook {
        as_of: analysis.books().as_of,
        concerns,
        refuted,
        lender_note,
        board_paragraph,
        categories,
    };
    (Some(look), finding.into_iter().collect())
}

/// A note must say what the report says. A model that passes over a shortfall may call the company sound, so its words
/// are then left out.
fn to_go_out(analysis: &Analysis, draft: String, gives_low_point: bool) -> String {
    let (forecast, currency) = (&analysis.forecast, analysis.currency());
    let shortfall = forecast.lowest.as_ref().filter(|it| it.cash < forecast.minimum_cash).map(|it| {
        let [cash, minimum] = [it.cash, forecast.minimum_cash].map(|amount| words::money(amount, currency));
        format!(
            "Cash is forecast to fall to {cash} on {}, under the minimum of {minimum}.",
            words::date(it.date)
        )
    });
    let draft = Some(draft).filter(|_| shortfall.is_none() || gives_low_point);
    Vec::from_iter([shortfall, draft, forecast.caveat(currency)].into_iter().flatten()).join(" ")
}

fn brief(analysis: &Analysis, roadmap: &Roadmap) -> Brief {
    let mut brief = analysis.brief(Agent::CashFlow);
    brief.facts(roadmap.facts.iter().filter(|fact| fact.id.as_str().starts_with("roadmap.")));
    wco_agents::describe_cash(analysis, &mut brief);
    let (asked, covenants) = analysis.look_up(&Query::Covenants);
    brief.quote(&asked, &covenants);
    for (customer, &party) in
        analysis.receivables.section.customers.iter().zip(&analysis.receivables.ranked).take(NAMED)
    {
        let profile = analysis.engine.outlook(wco_ledger::Side::Receivable).profile(party);
        let [lately, before] = [profile.late_recently.get(), profile.late_earlier.get()]
            .map(|it| it.map_or("unknown".to_owned(), words::days));
        let alias = analysis.aliases.alias(Subject::Party(wco_ledger::Side::Receivable, party));
        brief.line(&format!(
            "{alias}: {} of receivables. Lateness lately {lately}, and before {before}.",
            words::percent(customer.share)
        ));
    }
    brief.heading("The roadmap's steps");
    for lever in roadmap.entries.iter().filter(|it| it.is_step).map(|it| &it.advice.lever) {
        let lead = lever.shares().next().map(|(it, share)| {
            format!(" {} is {} of it.", analysis.aliases.alias(it), words::percent(share))
        });
        brief.line(&format!(
            "{}: {}.{}",
            lever.key(),
            lever.title.fill(&roadmap.facts, analysis.currency()),
            lead.unwrap_or_default()
        ));
    }
    for (item, rise) in concerns::cut_items(analysis, roadmap).into_iter().take(NAMED) {
        let rise = rise.map_or("an unknown number of".to_owned(), |it| words::number(it, 1));
        brief.line(&format!(
            "{}: a year ago, the coming months used {rise} times as much as the last ones had.",
            analysis.aliases.alias(item)
        ));
    }
    brief
}
