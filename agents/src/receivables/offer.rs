//! Whether an early-payment discount for customers pays.

use wco_forecast::Engine;
use wco_ledger::{Action, Fact, OnBusiness, Share, Side, Value, words};
use wco_report::DiscountOffer;

/// None without future sales to offer it on.
pub(super) fn to_everyone(engine: &Engine) -> Option<DiscountOffer> {
    let side = Side::Receivable;
    let assumed = &engine.books.settings.assumptions;
    if engine.outlook(side).profiles.is_empty() || engine.daily_volume(side) <= 0.0 {
        return None;
    }
    let rate = assumed.discount_rate;
    let days = assumed.discount_days.into();
    let offer = Action::Business { side, parties: None, effect: OnBusiness::Discount { rate, days } };
    let price =
        |take_up| engine.plan().price(&[offer.clone().starting(engine.horizon.first()).scaled(take_up)]);
    let offered = price(assumed.discount_take_up);
    Some(DiscountOffer {
        terms: format!("{} within {}", words::percent(rate.to_f64()), words::days(days.into())),
        cash_released: offered.cash_released,
        annual_cost: -offered.annual_discounts,
        // If no slow payer takes it, all that is left is the prompt ones.
        cost_on_prompt_payers: -price(Share::NONE).annual_discounts,
        annual_benefit: offered.yearly() - offered.annual_discounts,
        pays: offered.yearly().is_positive(),
    })
}

pub(super) fn facts(offer: &DiscountOffer) -> Vec<Fact> {
    let figures = [
        (
            "cash",
            "cash released",
            offer.cash_released,
            "Cash with the offer less cash without it, before the discounts, once the difference has come to rest",
        ),
        ("cost", "cost a year", offer.annual_cost, "A year's sales × the share that takes it × the discount"),
        (
            "cost_on_prompt",
            "cost on those already prompt",
            offer.cost_on_prompt_payers,
            "The discount on a year's sales to customers who already pay in time for it",
        ),
        ("benefit", "benefit a year", offer.annual_benefit, "The cash released × the cost of capital"),
    ];
    let fact = |(name, label, amount, method): (&str, &str, _, &str)| {
        let label = format!("A discount of {} for every customer: {label}", offer.terms);
        Fact::new(format!("receivables.offer.{name}"), label, Value::Money(amount), method)
            .from_facts(["forecast.daily_sales"])
    };
    figures.into_iter().map(fact).collect()
}
