//! The methods behind the reorder points, in words.

use wco_ledger::{Books, words};

use super::demand::Demand;
use super::position::Position;
use super::replay::{LEAST_LEAD_TIMES, Lesson};
use super::series::{Pattern, Weighting};

/// A lesson as it is applied, at the service level in the settings.
#[derive(Clone, Debug)]
pub(super) struct Applied {
    pub pattern: Pattern,
    weighting: Weighting,
    multiplier: f64,
    lead_times: usize,
}

impl Applied {
    pub fn of(lesson: &Lesson, multiplier: f64) -> Applied {
        let lead_times = lesson.multiplier.lead_times as usize;
        Applied { pattern: lesson.pattern, weighting: lesson.weighting, multiplier, lead_times }
    }

    fn kind(&self) -> &'static str {
        match self.pattern {
            Pattern::Regular => "regular",
            Pattern::Intermittent => "intermittent",
            Pattern::Idle => "idle",
        }
    }
}

/// None if no item in use has a reorder point.
pub(super) fn of_section(books: &Books, positions: &[Position], applied: &[Applied]) -> Option<String> {
    let service = words::percent(books.settings.service_level.to_f64());
    let planned = || positions.iter().filter(|it| it.policy.and(it.order_quantity).is_some());
    planned().next()?;
    let following = |pattern| planned().filter(|it| it.outlook.follows == pattern).count();
    let learnt = applied.iter().filter_map(|it| {
        let items = Some(following(Some(it.pattern))).filter(|&items| items > 0)?;
        let items = words::count(items, &format!("{} item", it.kind()));
        Some(format!("{} for {items}", words::number(it.multiplier, 2)))
    });
    let learnt: Vec<_> = learnt.collect();
    let formula = "the textbook formula, which takes demand to be normal";
    Some(match (learnt.is_empty(), following(None)) {
        (true, _) if books.stock.iter().all(|stock| stock.usage.is_empty()) => {
            format!("Without usage history, reorder points for {service} service follow {formula}.")
        }
        (true, _) => format!(
            "Usage shows too few finished lead times to learn from, so reorder points for {service} service follow \
             {formula}."
        ),
        (false, others) => {
            let rest =
                format!("; {formula}, stands for {} with too little history", words::count(others, "item"));
            format!(
                "Safety stock is the number of standard deviations that would have covered {service} of this \
                 ledger's past lead times: {}{}.",
                words::list(&learnt),
                if others > 0 { &rest } else { "" },
            )
        }
    })
}

/// Of monthly demand, and of its standard deviation.
pub(super) fn of_demand(demand: Option<Demand>, applied: Option<&Applied>) -> (String, String) {
    let Some(days) = demand.and_then(|demand| demand.history_days) else {
        return ("From the stock list".to_owned(), "From the stock list".to_owned());
    };
    let Some(Applied { weighting, .. }) = applied else {
        return (
            format!("Usage over the latest {days} days ÷ {days} × 30; a month's total counts as 30 days"),
            "The sample standard deviation of usage in each period × √(30 ÷ its days)".to_owned(),
        );
    };
    let weights = match weighting.half_life_days {
        Some(half_life) => format!("a period's weight halving every {half_life} days"),
        None => "all periods weighing the same".to_owned(),
    };
    let totals = if weighting.is_smoothed { "each run of periods up to a month long" } else { "each period" };
    (
        format!("Mean usage for 30 days over the latest {days} days, {weights}"),
        format!("The standard deviation of usage in {totals} × √(30 ÷ its days), {weights}"),
    )
}

pub(super) fn of_safety_stock(books: &Books, demand: Option<Demand>, applied: Option<&Applied>) -> String {
    let service = words::percent(books.settings.service_level.to_f64());
    let rest = "× the monthly standard deviation × √(lead days ÷ 30), rounded up";
    match (applied, demand.filter(|it| it.history_days.is_some() && it.monthly > 0.0)) {
        (Some(it), _) => format!(
            "{} {rest}. That multiplier is learnt for {service} service from {} of {} items",
            words::number(it.multiplier, 3),
            words::count(it.lead_times, "past lead time"),
            it.kind(),
        ),
        (None, Some(_)) => format!(
            "z for {service} service {rest}. The item is too new to learn a multiplier for, or those like it have \
             under {LEAST_LEAD_TIMES} finished lead times"
        ),
        (None, None) => format!("z for {service} service {rest}"),
    }
}

pub(super) fn of_order_quantity(books: &Books) -> String {
    let Some(cost) = books.settings.assumptions.order_cost else {
        return "The greater of the minimum order and a month's demand, rounded up".to_owned();
    };
    format!(
        "√(2 × yearly demand × the order cost of {} ÷ (unit cost × the carrying cost rate)), at most a year's \
         demand, then at least the minimum order, rounded up",
        words::exact_money(books.currency().round(cost), books.currency())
    )
}
