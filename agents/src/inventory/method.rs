//! The methods behind the reorder points, in words.

use wco_ledger::{Books, words};

use super::demand::Demand;
use super::multiplier::textbook;
use super::position::Position;
use super::replay::{LEAST_LEAD_TIMES, Lesson};
use super::series::{Shape, Weighting};

/// The lesson as it is applied, at the service level in the settings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Applied {
    weighting: Weighting,
    multiplier: f64,
    lead_times: usize,
}

impl Applied {
    pub fn of(lesson: &Lesson, service_level: f64) -> Applied {
        let Lesson { weighting, multiplier, .. } = lesson;
        let lead_times = multiplier.lead_times as usize;
        Applied { weighting: *weighting, multiplier: multiplier.at(service_level), lead_times }
    }

    fn weights(self) -> String {
        let weights = match self.weighting.half_life_days {
            Some(half_life) => format!("a period's weight halving every {half_life} days"),
            None => "all periods weighing the same".to_owned(),
        };
        match self.weighting.shape {
            Shape::Flat => weights,
            Shape::Seasons => format!("seasons allowed for and {weights}"),
            Shape::SeasonsAndTrend => format!("seasons and trend allowed for and {weights}"),
        }
    }
}

/// None if no item in use has a reorder point.
pub(super) fn of_section(books: &Books, positions: &[Position], applied: Option<Applied>) -> Option<String> {
    let level = books.settings.service_level.to_f64();
    let service = words::percent(level);
    let planned = || positions.iter().filter(|it| it.policy.and(it.order_quantity).is_some());
    planned().next()?;
    let learnt = planned().filter(|it| it.outlook.is_learnt).count();
    let formula = "the textbook formula, which takes demand to be normal";
    let Some(applied) = applied.filter(|_| learnt > 0) else {
        let reason = match books.stock.iter().all(|stock| stock.usage.is_empty()) {
            true => "Without usage history,",
            false => "Usage shows too few finished lead times to learn from, so",
        };
        return Some(format!("{reason} reorder points for {service} service follow {formula}."));
    };
    let rest = match planned().count() - learnt {
        0 => String::new(),
        others => {
            format!(" For {} with too little history, it follows {formula}.", words::count(others, "item"))
        }
    };
    Some(format!(
        "For {}, safety stock is {} standard deviations, where the textbook has {}. That is learnt for {service} \
         service from {} in this ledger, with {}.{rest}",
        words::count(learnt, "item"),
        words::number(applied.multiplier, 2),
        words::number(textbook(level), 2),
        words::count(applied.lead_times, "past lead time"),
        applied.weights(),
    ))
}

/// Of monthly demand, and of its standard deviation.
pub(super) fn of_demand(demand: Option<Demand>, applied: Option<Applied>) -> (String, String) {
    let Some(days) = demand.and_then(|demand| demand.history_days) else {
        return ("From the stock list".to_owned(), "From the stock list".to_owned());
    };
    match applied.map(Applied::weights) {
        Some(weights) => (
            format!("Mean usage for 30 days over the latest {days} days, {weights}"),
            match applied.is_some_and(|it| it.weighting.shape == Shape::Flat) {
                true => {
                    format!("The standard deviation of usage in each period × √(30 ÷ its days), {weights}")
                }
                false => "The root mean square error of each period's forecast × √(30 ÷ its days)".to_owned(),
            },
        ),
        None => (
            format!("Usage over the latest {days} days ÷ {days} × 30; a month's total counts as 30 days"),
            "The sample standard deviation of usage in each period × √(30 ÷ its days)".to_owned(),
        ),
    }
}

pub(super) fn of_safety_stock(books: &Books, demand: Option<Demand>, applied: Option<Applied>) -> String {
    let service = words::percent(books.settings.service_level.to_f64());
    let rest = "× the monthly standard deviation × √(lead days ÷ 30), rounded up";
    match (applied, demand.filter(|it| it.history_days.is_some() && it.monthly > 0.0)) {
        (Some(it), _) => format!(
            "{} {rest}. That multiplier is learnt for {service} service from {}",
            words::number(it.multiplier, 3),
            words::count(it.lead_times, "past lead time"),
        ),
        (None, Some(_)) => format!(
            "z for {service} service {rest}. The item is too new for a learnt multiplier, or usage shows under \
             {LEAST_LEAD_TIMES} finished lead times"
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
