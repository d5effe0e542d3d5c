//! A plan's decision, its summary and its next steps.

use wco_ledger::words;
use wco_report::treasury::{Decision, Plan, Proposal, TransferState};

use crate::position::Position;

const SUMMARY_WORDS: usize = 100;
const NEXT_STEPS: usize = 6;

pub(super) fn concluded(plan: Plan, position: &Position<'_>) -> Plan {
    let is_large = |step: &Proposal| {
        position.policy.is_some_and(|it| it.approvers(step.value, [position.today, step.send_on]).1.is_some())
    };
    let is_unapproved = plan.waiting.iter().any(|it| it.state == TransferState::Pending);
    let decision = match () {
        () if !plan.missing.is_empty() => Decision::NeedMoreInfo,
        () if !plan.gaps.is_empty() || plan.proposals.iter().any(is_large) => Decision::NeedApproval,
        () if !plan.breaches.is_empty() && is_unapproved => Decision::NeedApproval,
        () if plan.proposals.is_empty() && plan.breaches.is_empty() => Decision::Hold,
        () => Decision::Rebalance,
    };
    let words: Vec<_> = sentences(&plan, position.cash.caveat.as_deref())
        .iter()
        .flat_map(|it| it.split_whitespace().map(str::to_owned))
        .take(SUMMARY_WORDS)
        .collect();
    Plan { decision, summary: words.join(" "), next_steps: next_steps(&plan), ..plan }
}

fn sentences(plan: &Plan, caveat: Option<&str>) -> Vec<String> {
    if plan.positions.is_empty() {
        return vec!["The books have no bank balances, so there is no position to plan from.".to_owned()];
    }
    let (last, money) =
        (words::day_and_month(plan.as_of + plan.days as i32), |it| words::money(it, plan.currency));
    let others = (plan.breaches.len() > 1)
        .then(|| format!(" In all, {} floors or limits are breached.", plan.breaches.len()));
    let holds = match caveat {
        Some(_) => format!("The known flows breach no floor or limit to {last}, which is no all-clear."),
        None => format!("Every floor and limit holds to {last}."),
    };
    let state = plan
        .breaches
        .first()
        .map_or(holds, |first| format!("{}{}", first.words(), others.unwrap_or_default()));
    let (count, total) = (
        words::count(plan.proposals.len(), "transfer"),
        money(plan.proposals.iter().map(|it| it.value).sum()),
    );
    let price = match plan.cost {
        cost if cost.is_zero() => String::new(),
        cost if cost.is_positive() => format!(", at a cost of {}", money(cost)),
        cost => format!(", and would earn {} after costs", money(-cost)),
    };
    let waiting = (!plan.waiting.is_empty()).then(|| {
        format!("The desk has {} proposed but not yet sent.", words::count(plan.waiting.len(), "transfer"))
    });
    let action = match (plan.proposals.is_empty(), plan.breaches.is_empty(), plan.gaps.is_empty()) {
        (true, true, _) if waiting.is_some() => "Nothing else needs to move.".to_owned(),
        (true, true, _) => "Nothing needs to move.".to_owned(),
        (true, false, true) => "Once sent, that covers all of it.".to_owned(),
        (true, false, false) if waiting.is_some() => "No other transfer can help.".to_owned(),
        (true, false, false) => "No transfer can help.".to_owned(),
        (false, true, _) => format!("{count}, {total} in all, would put idle cash to use{price}."),
        (false, false, true) if waiting.is_some() => {
            format!("{count}, {total} in all, would cover the rest{price}.")
        }
        (false, false, true) => format!("{count}, {total} in all, would cover all of it{price}."),
        (false, false, false) => format!("{count}, {total} in all, would cover what can be covered{price}."),
    };
    let left = plan
        .gaps
        .first()
        .filter(|_| !plan.proposals.is_empty() || waiting.is_some())
        .map(|it| format!("Even then, {}", it.words()));
    let missing = (!plan.missing.is_empty())
        .then(|| format!("The plan still lacks {}.", words::count(plan.missing.len(), "thing")));
    [state]
        .into_iter()
        .chain(waiting)
        .chain([action])
        .chain(left)
        .chain(missing)
        .chain(caveat.map(str::to_owned))
        .collect()
}

/// Whatever is missing is one step, so that all of it is asked for at once.
fn next_steps(plan: &Plan) -> Vec<String> {
    let missing = (!plan.missing.is_empty()).then(|| plan.missing.join(" "));
    let gaps = plan.gaps.iter().take(2).map(|it| {
        format!("Settle what no transfer covers, by {}: {}", words::day_and_month(it.date), it.words())
    });
    let policy = (plan.policy_version.is_none() && !plan.proposals.is_empty())
        .then(|| "Adopt a policy. Until then no transfer can be proposed or issued.".to_owned());
    let waiting = plan.waiting.iter().map(|it| {
        let verb = if it.state == TransferState::Pending { "Approve and issue" } else { "Issue" };
        let (step, day) = (&it.proposal, words::day_and_month(it.proposal.send_on));
        format!("{verb} {} by {day}: {}.", step.id, step.words())
    });
    let transfers = plan.proposals.iter().map(|it| {
        let approvers = words::count(it.approvers, "approval");
        format!(
            "Propose {}. It needs {approvers}, and goes to the bank by {}.",
            it.words(),
            words::day_and_month(it.send_on)
        )
    });
    missing.into_iter().chain(gaps).chain(policy).chain(waiting).chain(transfers).take(NEXT_STEPS).collect()
}
