//! Each question's answer, by code.

mod cash;
mod ledgers;
mod lender;
mod looking_back;
mod scheduled;

use wco_ledger::{Books, Date, Money, words};
use wco_report::{
    Cycle, Direction, ExpectedFlows, FacilityPosition, Forecast, Inventory, Link, Liquidity, Payables, Query,
    Ranking, Receivables, Report, Review, Total,
};

pub use cash::what_if;

use crate::Declined;

/// The most rows that an answer names.
const LISTED: usize = 5;

/// A run, or the figures of one that is still being made.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub books: &'a Books,
    pub cycle: Cycle,
    pub forecast: &'a Forecast,
    pub flows: &'a [ExpectedFlows],
    pub receivables: &'a Receivables,
    pub payables: &'a Payables,
    pub inventory: &'a Inventory,
    pub facility: Option<&'a FacilityPosition>,
    pub liquidity: Option<&'a Liquidity>,
    pub report: Option<&'a Report>,
    pub review: Option<&'a Review>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stance {
    /// It gives figures, and no judgment on cash.
    #[default]
    Figures,
    /// Cash will do.
    AllClear,
    Trouble,
    /// It would be an all-clear, but the forecast is unchecked.
    Unsure,
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub stance: Stance,
    pub verdict: String,
    pub sentences: Vec<String>,
    pub links: Vec<Link>,
}

impl Found {
    fn saying(verdict: String, sentences: impl IntoIterator<Item = String>) -> Found {
        Found { verdict, sentences: sentences.into_iter().collect(), ..Found::default() }
    }

    fn link(mut self, label: &str, page: &str, query: &[(&str, &str)]) -> Found {
        let query = query.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
        self.links.push(Link { label: label.to_owned(), page: page.to_owned(), query });
        self
    }

    fn fact(self, label: &str, id: &str) -> Found {
        self.link(label, "/explain", &[("fact", id)])
    }

    fn rows(self, label: &str, [from, to]: [Date; 2]) -> Found {
        self.link(label, "/cell", &[("from", &from.to_string()), ("to", &to.to_string())])
    }
}

impl<'a> View<'a> {
    pub fn of(report: &'a Report, books: &'a Books, flows: &'a [ExpectedFlows]) -> View<'a> {
        View {
            books,
            cycle: report.ccc,
            forecast: &report.forecast,
            flows,
            receivables: &report.receivables,
            payables: &report.payables,
            inventory: &report.inventory,
            facility: report.facility.as_ref(),
            liquidity: report.liquidity.as_ref(),
            report: Some(report),
            review: None,
        }
    }

    fn money(&self, amount: Money) -> String {
        words::money(amount, self.books.currency())
    }

    fn last_day(&self) -> Date {
        self.forecast.weeks.last().map_or(self.books.as_of, |it| it.end)
    }

    /// By default the whole forecast. The books' own day stands for the first.
    fn days(&self, from: Option<Date>, to: Option<Date>) -> Result<[Date; 2], Declined> {
        let (as_of, last) = (self.books.as_of, self.last_day());
        let days = [from.unwrap_or(as_of), to.unwrap_or(last)];
        match as_of <= days[0] && days[0] <= days[1] && days[1] <= last {
            true => Ok(days.map(|day| day.max(as_of + 1))),
            false => Err(Declined::outside(as_of, last)),
        }
    }
}

fn lacking(what: &str) -> Declined {
    Declined { why: format!("This run has no {what}."), missing: Vec::new() }
}

/// A what-if needs the engine, and the desk answers its own questions, so the caller takes those elsewhere.
pub fn answer(view: &View<'_>, query: &Query) -> Result<Found, Declined> {
    match query {
        Query::Enough { from, until } => view.enough(view.days(*from, *until)?),
        Query::Shortfall { from, until } => view.shortfall(view.days(*from, *until)?),
        Query::Cash { date } => view.cash(*date),
        Query::Lowest { from, to } => view.lowest(view.days(*from, *to)?),
        Query::WhyLowest { from, to } => view.why_lowest(view.days(*from, *to)?),
        Query::Afford { amount, date } => view.afford(*amount, view.days(*date, None)?),
        Query::CanPay { name, date, until } => view.can_pay(name, *date, *until),
        Query::Scheduled { name, from, to } => view.scheduled(name, view.days(*from, *to)?),
        Query::Flows { direction, from, to } => Ok(view.moved(*direction, view.days(*from, *to)?)),
        Query::Position { name } => view.position(name),
        Query::Document { number, party } => view.document(number, party.as_deref()),
        Query::Ranking { list } => view.ranking(*list),
        Query::Total { figure } => view.total(*figure),
        Query::Ratios { ratio } => view.ratios(*ratio),
        Query::RatiosMoved { ratio } => view.ratios_moved(*ratio),
        Query::Covenants => view.covenants(),
        Query::Facility => view.revolver(),
        Query::Funding => view.funding(),
        Query::Variance => view.variance(),
        Query::Reconciliation => Ok(view.reconciliation()),
        Query::Plan => view.plan(),
        Query::WhatIf { .. } | Query::Account { .. } | Query::Transfers { .. } | Query::Policy { .. } => {
            Err(lacking("answer to that here"))
        }
    }
}

/// The question as it was understood.
pub fn restate(view: &View<'_>, query: &Query) -> String {
    let as_of = view.books.as_of;
    let on = |day: &Option<Date>| words::date(day.unwrap_or(as_of));
    let span = |from: &Option<Date>, to: &Option<Date>| match (
        from.unwrap_or(as_of + 1),
        to.unwrap_or(view.last_day()),
    ) {
        (from, to) if from == to => format!("on {}", words::date(to)),
        (from, to) => format!("from {} to {}", words::day_and_month(from), words::date(to)),
    };
    match query {
        Query::Enough { from, until } => format!("Does cash stay above the minimum {}?", span(from, until)),
        Query::Shortfall { from, until } => format!("Does cash fall short {}, and when?", span(from, until)),
        Query::Cash { date } => format!("What is cash on {}?", on(date)),
        Query::Lowest { from, to } => format!("When is cash lowest {}?", span(from, to)),
        Query::WhyLowest { from, to } => format!("What takes cash to its lowest {}?", span(from, to)),
        Query::Afford { amount, date } => {
            let amount = view.money(view.books.currency().round(*amount));
            format!("Can a further {amount} be paid on {}?", words::date(date.unwrap_or(as_of + 1)))
        }
        Query::CanPay { name, date: None, until: None } => format!("Can the next {name} be paid?"),
        Query::CanPay { name, date, until } => {
            format!("Can {name} be paid {}?", span(date, &until.or(*date)))
        }
        Query::Scheduled { name, from, to } => format!("What is scheduled as {name} {}?", span(from, to)),
        Query::Flows { direction: Direction::In, from, to } => format!("What comes in {}?", span(from, to)),
        Query::Flows { direction: Direction::Out, from, to } => format!("What goes out {}?", span(from, to)),
        Query::Flows { from, to, .. } => format!("What is the net cash flow {}?", span(from, to)),
        Query::Position { name } => format!("How does {name} stand on {}?", on(&None)),
        Query::Document { number, .. } => format!("How does {number} stand?"),
        Query::Ranking { list } => match list {
            Ranking::MostOverdue => "Which customers have the most overdue?",
            Ranking::LargestCustomers => "Which customers owe the most?",
            Ranking::SlowestPayers => "Which customers pay latest?",
            Ranking::LargestSuppliers => "Which suppliers are owed the most?",
            Ranking::LargestItems => "Which items hold the most value?",
            Ranking::ExcessItems => "Which items are most in excess?",
        }
        .to_owned(),
        Query::Total { figure } => format!("What is {} on {}?", total_words(*figure), on(&None)),
        Query::Ratios { ratio } => format!("What is {} on {}?", ledgers::ratio_words(*ratio), on(&None)),
        Query::RatiosMoved { ratio } => {
            format!("Why has {} moved since the last forecast?", ledgers::ratio_words(*ratio))
        }
        Query::Covenants => "How do the covenants stand over the 13 weeks?".to_owned(),
        Query::Facility => "What is available on the revolver?".to_owned(),
        Query::Funding => "How much funding is needed over the 13 weeks?".to_owned(),
        Query::Variance => "How did the last forecast do against what happened?".to_owned(),
        Query::Reconciliation => "How does the forecast compare with the bank's history?".to_owned(),
        Query::Plan => "What is in the current plan?".to_owned(),
        Query::WhatIf { .. } => "What would this change do to cash over the 13 weeks?".to_owned(),
        Query::Account { name, date } => format!("What does the account {name} hold on {}?", on(date)),
        Query::Transfers { .. } => "How do the transfers at the desk stand?".to_owned(),
        Query::Policy { .. } => "What does the treasury policy say on this?".to_owned(),
    }
}

fn total_words(figure: Total) -> &'static str {
    match figure {
        Total::Receivables => "the total owed by customers",
        Total::OverdueReceivables => "the total overdue from customers",
        Total::Payables => "the total owed to suppliers",
        Total::OverduePayables => "the total overdue to suppliers",
        Total::Inventory => "inventory at cost",
        Total::MinimumCash => "the minimum cash",
    }
}
