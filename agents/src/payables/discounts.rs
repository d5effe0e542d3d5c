//! Each open bill's early-payment discount: what it earns, and whether to take it.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_forecast::{Basis, Engine, Expected, YEAR_DAYS};
use wco_ledger::{Fact, Ledger, RowFilter, Share, Side, Value, words};
use wco_optimizer::{Choice, Problem};
use wco_report::{Decision, DiscountChoice, Forecast};

use super::payment::{BillPayment, Classes};

/// A year's return on paying `days` early for `rate` off: d ÷ (1 − d) × 365 ÷ days.
/// None if it takes no day of credit.
pub(crate) fn annual_return(rate: Share, days: i32) -> Option<Decimal> {
    let days = Decimal::from(days.max(0));
    (rate.decimal() * Decimal::from(YEAR_DAYS)).checked_div((Decimal::ONE - rate.decimal()) * days)
}

/// In file order, with the payments that beat the cost of capital, and whether each is in the best affordable set.
pub(super) fn decide(
    engine: &Engine,
    ledger: &Ledger,
    forecast: &Forecast,
) -> (Vec<DiscountChoice>, Vec<(BillPayment, bool)>) {
    let open = engine.open(Side::Payable);
    let (mut choices, payments): (Vec<_>, Vec<_>) =
        open.filter_map(|bill| weigh(engine, ledger, bill)).unzip();
    let worthwhile: Vec<_> =
        payments.into_iter().enumerate().filter_map(|(at, payment)| Some((at, payment?))).collect();

    let units = |amount| engine.books.currency().units(amount);
    let mut classes = Classes::for_bills(worthwhile.len());
    let decision = |&(_, payment): &(usize, BillPayment)| {
        let choice =
            Choice { value: units(payment.saving).max(1), flows: payment.flows(engine), progress: 0 };
        wco_optimizer::Decision { choices: vec![choice], class: classes.of(engine, &[payment]) }
    };
    // A day that is already under the minimum may not be made worse.
    let spare = forecast.daily_cash.iter().map(|&cash| units(cash - forecast.minimum_cash).max(0)).collect();
    let picks = wco_optimizer::solve(&Problem {
        spare,
        goal: None,
        decisions: worthwhile.iter().map(decision).collect(),
    })
    .picks;

    let mut payments = Vec::new();
    for ((at, payment), is_taken) in worthwhile.into_iter().zip(picks.iter().map(Option::is_some)) {
        let choice = &mut choices[at];
        choice.reason = if !is_taken {
            "Cash would fall under the minimum, unless other steps make room".to_owned()
        } else if payment.date > choice.deadline {
            format!(
                "The deadline is a closed day: ask the supplier to accept {}",
                words::day_and_month(payment.date)
            )
        } else {
            format!("Pay on {}", words::day_and_month(payment.date))
        };
        if is_taken {
            choice.decision = Decision::Take;
        }
        payments.push((payment, is_taken));
    }
    (choices, payments)
}

/// A bill's next discount, or else its last. There is a payment for it if it beats the cost of capital.
fn weigh(
    engine: &Engine,
    ledger: &Ledger,
    expected: &Expected,
) -> Option<(DiscountChoice, Option<BillPayment>)> {
    let books = &engine.books;
    let bill = ledger.document(expected.document);
    let next = ledger.discounts(bill).find(|discount| discount.deadline > books.as_of);
    let discount = next.or_else(|| ledger.discounts(bill).last())?;
    let earns = annual_return(discount.rate, bill.due - discount.deadline);
    let closes_on = books.settings.calendar.on_or_before(discount.deadline);
    let in_time = engine.outlook(Side::Payable).horizon.last_paying_day(closes_on);
    let (decision, reason) = match next {
        None => (Decision::Expired, Some("The deadline has passed")),
        Some(_) if expected.basis.is_fixed() => (Decision::Skip, Some("Its date has been set")),
        Some(_) if expected.basis == Basis::OnHold => (Decision::Skip, Some("The bill is on hold")),
        Some(_) if in_time.is_none() && engine.outlook(Side::Payable).horizon.has_runs() => {
            (Decision::Skip, Some("No payment run falls before the deadline"))
        }
        Some(_) if earns.is_some_and(|earns| earns <= books.settings.cost_of_capital.decimal()) => {
            (Decision::Skip, Some("It earns no more than the cost of capital"))
        }
        Some(_) => (Decision::Skip, None),
    };
    let choice = DiscountChoice {
        invoice: bill.number.to_string(),
        supplier: ledger.parties.name(bill.party).to_owned(),
        open: expected.owed,
        rate: discount.rate.to_f64(),
        deadline: discount.deadline,
        due: bill.due,
        saving: books.currency().round(expected.owed * discount.rate),
        annual_return: earns.and_then(|earns| earns.round_dp(3).to_f64()),
        decision,
        reason: reason.unwrap_or_default().to_owned(),
    };
    let last_chance = in_time.unwrap_or(engine.horizon.settle(closes_on));
    let date = expected.day().map_or(last_chance, |usual| usual.min(last_chance));
    let payment = BillPayment {
        bill: expected.document,
        date,
        saving: choice.saving,
        rate: discount.rate,
        annual_return: choice.annual_return,
    };
    Some((choice, reason.is_none().then_some(payment)))
}

pub(super) fn facts(choices: &[DiscountChoice]) -> Vec<Fact> {
    let kinds = [
        (Decision::Take, "take", "Discounts to take"),
        (Decision::Skip, "skip", "Discounts to skip"),
        (Decision::Expired, "expired", "Discounts missed on open bills"),
    ];
    let fact = |(decision, name, label): (Decision, &str, &str)| {
        let total =
            choices.iter().filter(|choice| choice.decision == decision).map(|choice| choice.saving).sum();
        Fact::new(
            format!("payables.discounts.{name}"),
            label,
            Value::Money(total),
            "Each bill's open amount × its discount",
        )
        .from_rows(RowFilter::Discounts { decision: name.to_owned() })
    };
    kinds.into_iter().map(fact).collect()
}
