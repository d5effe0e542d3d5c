//! The forecast's and the facility's figures, each with its method.

use wco_forecast::Engine;
use wco_ledger::{Books, Date, Fact, Line, Money, RowFilter, Side, Value};
use wco_report::{FacilityPosition, Forecast, ScheduleItem, Week};

pub(crate) fn all(engine: &Engine, forecast: &Forecast, facility: Option<&FacilityPosition>) -> Vec<Fact> {
    let books = &engine.books;
    let first = engine.horizon.first();
    let money = |name: &str, label: &str, amount, method: &str| {
        Fact::new(format!("forecast.{name}"), label, Value::Money(amount), method)
    };
    let mut facts = vec![money("minimum_cash", "Minimum cash", forecast.minimum_cash, "From the settings")];
    facts.extend(forecast.opening_cash.map(|cash| {
        money("opening_cash", "Opening cash", cash, "The sum of the unrestricted accounts")
            .from_rows(RowFilter::Accounts)
    }));
    for (side, name, label) in [
        (Side::Receivable, "daily_sales", "A day's future sales"),
        (Side::Payable, "daily_purchases", "A day's future purchases"),
    ] {
        let daily = books.currency().round_f64(engine.daily_volume(side));
        let method = "What the forecast expects to be invoiced in its 91 days, tax included ÷ 91";
        facts.extend(daily.is_positive().then(|| money(name, label, daily, method)));
    }
    if let Some(lowest) = forecast.lowest {
        let shortfall = (forecast.minimum_cash - lowest.cash).max(Money::ZERO);
        let at_risk = Value::Count(forecast.risk_weeks.len());
        facts.extend([
            closing(
                money("lowest_cash", "Lowest cash before the roadmap", lowest.cash, SUM_OF_FLOWS),
                first,
                lowest.date,
            ),
            Fact::new(
                "forecast.lowest_date",
                "Day of the lowest cash before the roadmap",
                Value::Date(lowest.date),
                "The first day with the lowest close",
            ),
            money(
                "shortfall",
                "Shortfall before the roadmap",
                shortfall,
                "The minimum less the lowest cash, if that is under it",
            )
            .from_facts(["forecast.minimum_cash", "forecast.lowest_cash"]),
            Fact::new(
                "forecast.risk_weeks",
                "Weeks under the minimum before the roadmap",
                at_risk,
                "Weeks in which a day closes under the minimum",
            ),
        ]);
    }
    facts.extend(forecast.chance_under_minimum.map(|chance| {
        let label = "Chance of a day under the minimum before the roadmap";
        let method =
            "The share of 4,000 seeded paths that fall under it, with errors as wide as the P10 to P90 band";
        Fact::new("forecast.chance_under_minimum", label, Value::Ratio(chance), method)
            .from_facts(["forecast.minimum_cash", "forecast.lowest_cash"])
    }));
    facts.extend(
        forecast.weeks.iter().zip(1..).flat_map(|(week, number)| week_facts(forecast, week, number, first)),
    );
    facts.extend(facility.into_iter().flat_map(|position| facility_facts(books, position)));
    facts
}

/// Its name may be a bank's text, so it is for the report and never for a model.
pub(crate) fn of_item(item: &ScheduleItem) -> Fact {
    let method = format!("{}. {}", item.recurrence.words(), item.basis);
    Fact::new(item.fact(), item.name.as_str(), Value::Money(item.amount), method.as_str())
        .from_rows(RowFilter::Schedule { item: item.id.clone() })
}

const SUM_OF_FLOWS: &str = "Opening cash plus every expected flow up to that day";

fn closing(fact: Fact, from: Date, to: Date) -> Fact {
    fact.from_facts(["forecast.opening_cash"]).from_rows(RowFilter::Flows { line: None, from, to })
}

fn week_facts(forecast: &Forecast, week: &Week, number: usize, first: Date) -> Vec<Fact> {
    let id = |name: &str| format!("forecast.week_{number}.{name}");
    let fact = |name: &str, label: &str, value, method: &str| {
        Fact::new(id(name), format!("Week {number}: {label}"), value, method)
    };
    let line = |(&line, &amount): (&Line, &Money)| {
        fact(
            line.key(),
            &line.label().to_lowercase(),
            Value::Money(amount),
            "The sum of this line's expected flows in the week",
        )
        .from_rows(RowFilter::Flows { line: Some(line), from: week.start, to: week.end })
    };
    let mut facts = vec![fact("end", "ends", Value::Date(week.end), "The last day of the week")];
    facts.extend(week.lines.iter().map(line));
    facts.extend(week.closing_cash.map(|cash| {
        closing(fact("closing_cash", "closing cash", Value::Money(cash), SUM_OF_FLOWS), first, week.end)
    }));
    let days = first.through(week.end).zip(&forecast.daily_cash).filter(|&(date, _)| date >= week.start);
    facts.extend(days.min_by_key(|&(_, cash)| cash).map(|(date, &cash)| {
        let method = "Opening cash plus every expected flow up to the week's lowest close";
        closing(fact("lowest_cash", "lowest cash", Value::Money(cash), method), first, date)
    }));
    facts.extend(week.lowest_cash.map(|low| {
        fact(
            "headroom",
            "headroom at the low",
            Value::Money(low - forecast.minimum_cash),
            "The lowest cash less the minimum",
        )
        .from_facts([id("lowest_cash"), "forecast.minimum_cash".to_owned()])
    }));
    let band = week.bands.closing_cash;
    for (name, label, cash, sign) in [
        ("low", "closing cash in a bad case", band.p10, '−'),
        ("high", "closing cash in a good case", band.p90, '+'),
    ] {
        let method =
            format!("Closing cash {sign} 1.28 standard deviations: one outcome in ten should lie beyond it");
        facts.extend(
            cash.map(|cash| fact(name, label, Value::Money(cash), &method).from_facts([id("closing_cash")])),
        );
    }
    facts
}

fn facility_facts(books: &Books, position: &FacilityPosition) -> Vec<Fact> {
    let eligible = "Receivables less those too old, cross-aged customers, credits, payables to the same name, and any \
                    concentration above the cap";
    let mut base = vec!["facility.eligible_receivables"];
    base.extend(books.stock.as_ref().map(|_| "inventory.value"));
    let figures: [(_, _, _, _, &[&str]); 5] = [
        ("limit", "Facility limit", Some(position.limit), "From the settings", &[]),
        ("drawn", "Drawn on the facility", Some(position.drawn), "From the settings", &[]),
        (
            "eligible_receivables",
            "Eligible receivables",
            position.eligible_receivables,
            eligible,
            &["receivables.balance"],
        ),
        (
            "borrowing_base",
            "Borrowing base",
            position.borrowing_base,
            "Eligible receivables and each kind of eligible inventory, each × its advance rate, less reserves",
            &base,
        ),
        (
            "availability",
            "Available on the facility",
            position.availability,
            "The lesser of the limit and the borrowing base, less what is drawn",
            &["facility.limit", "facility.borrowing_base", "facility.drawn"],
        ),
    ];
    let fact = |(name, label, amount, method, inputs): (&str, &str, Option<Money>, &str, &[&str])| {
        Some(
            Fact::new(format!("facility.{name}"), label, Value::Money(amount?), method)
                .from_facts(inputs.iter().copied()),
        )
    };
    figures.into_iter().filter_map(fact).collect()
}
