//! What a recommendation has been through: its stresses, the other agents' checks and its moves.

use wco_ledger::words;
use wco_report::Recommendation;

use crate::parts::{Emphasis, Table};

pub fn tables(advice: &Recommendation) -> [Table; 3] {
    let stresses = Table::of("Under stress, priced alone", &advice.stresses)
        .text("Case", |it| it.case.as_str())
        .figure("Chance", |it| it.chance.map(words::percent).unwrap_or_default())
        .figure("One-time cash release", |it| words::whole(it.cash_released))
        .figure("Cash in 13 weeks", |it| words::whole(it.cash_in_horizon))
        .figure("Value", |it| words::whole(it.value))
        .label("Outcome", |it| match (it.survived, it.value.is_negative()) {
            (true, false) => "Still pays",
            (true, true) => "Pays, at that chance",
            (false, _) => "Fails",
        })
        .emphasis(|it| if it.survived { Emphasis::None } else { Emphasis::Alarm });
    let agreements = Table::of("The other agents", &advice.agreements)
        .label("Agent", |it| it.agent.label())
        .text("Check", |it| it.reason.as_str())
        .label("Outcome", |it| if it.agrees { "Agrees" } else { "Objects" })
        .emphasis(|it| if it.agrees { Emphasis::None } else { Emphasis::Alarm });
    let moves = Table::of("Record", &advice.moves)
        .label("Became", |it| it.to.label())
        .text("By", |it| it.by.as_str())
        .text("Why", |it| it.why.as_str())
        .label("On (UTC)", |it| it.at.strftime("%-d %b %Y").to_string());
    [stresses.table(), agreements.table(), moves.table()]
}
