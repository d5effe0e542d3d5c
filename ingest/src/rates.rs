//! Rates of exchange and of interest, and amounts into the company's currency.

use foldhash::HashMap;
use rust_decimal::Decimal;
use wco_ledger::{
    BenchmarkRate, Books, Currency, Date, FRESH_RATE_DAYS, Finding, FindingCode, Money, Rate, Settings,
    Share, words,
};

use crate::company::Interest;
use crate::field::Field;
use crate::log::Log;
use crate::sheet::{Column, Row, Sheet, TOO_LARGE, bounded};

pub struct Rates {
    pub home: Currency,
    /// Up to the books' date, the earliest first.
    pub known: Vec<Rate>,
    latest: HashMap<Currency, Decimal>,
    as_of: Date,
    /// Every currency counts one for one.
    is_at_par: bool,
}

impl Rates {
    pub fn read(sheet: Option<&Sheet<'_>>, home: Currency, as_of: Date, log: &mut Log) -> Rates {
        let mut seen = HashMap::default();
        let mut known = Sheet::collect(
            sheet,
            [Field::Date, Field::Currency, Field::Rate],
            log,
            |row, [date, code, figure]| {
                let (date, currency, rate) = (row.date(date), row.currency(code), row.number(figure));
                let (date, currency, rate) = (date.filter(|date| *date <= as_of)?, currency?, rate?);
                if rate <= Decimal::ZERO || (currency == home && rate != Decimal::ONE) {
                    return row
                        .bad(figure, format!("is not a rate; give the {home} that one {currency} buys"));
                }
                let (first, line) = *seen.entry((date, currency)).or_insert((rate, row.origin.line));
                if first != rate {
                    return row
                        .bad(figure, format!("differs from the same day's rate on line {line}; keep one"));
                }
                Some(Rate { date, currency, rate, origin: row.origin })
            },
        );
        known.sort_by_key(|rate| rate.date);
        let latest = known.iter().map(|rate| (rate.currency, rate.rate)).collect();
        Rates { home, known, latest, as_of, is_at_par: false }
    }

    /// For adding up a file's amounts as it has them.
    pub fn at_par(home: Currency, as_of: Date) -> Rates {
        Rates { home, known: Vec::new(), latest: HashMap::default(), as_of, is_at_par: true }
    }

    /// None without a rate, or past the limit on amounts.
    pub fn convert(&self, amount: Decimal, from: Currency) -> Option<Money> {
        let exact = if from == self.home || self.is_at_par {
            amount
        } else {
            amount.checked_mul(*self.latest.get(&from)?)?
        };
        bounded(exact).map(|exact| self.home.round(exact))
    }

    /// The row's currency, which is the company's unless it says otherwise.
    pub fn currency(&self, row: &mut Row<'_>, column: Column) -> Currency {
        let code = row.raw(column);
        let mut usual = [self.home].into_iter().chain(self.latest.keys().copied());
        usual.find(|currency| currency.code() == code).or_else(|| row.currency(column)).unwrap_or(self.home)
    }

    /// None, and the books are refused, if the currency has no rate.
    pub fn require(&self, row: &mut Row<'_>, currency: Currency) -> Option<()> {
        if currency == self.home || self.is_at_par || self.latest.contains_key(&currency) {
            return Some(());
        }
        let start = format!("{} has amounts in {currency}", row.sheet.file);
        if !row.log.problems.iter().any(|problem| problem.starts_with(&start)) {
            let (line, as_of, home) = (row.origin.line, self.as_of, self.home);
            row.log.problem(format!(
                "{start}, first on line {line}, but there is no rate on or before {as_of}; \
                 add a row to rates.csv with date, currency and rate ({home} for one {currency}), or run `wco rates`"
            ));
        }
        None
    }

    /// A cell written in `currency`, in the company's.
    pub fn money(&self, row: &mut Row<'_>, column: Column, currency: Currency) -> Option<Money> {
        self.both(row, column, currency).map(|(_, converted)| converted)
    }

    /// A cell as it is written in `currency`, and in the company's.
    pub fn both(&self, row: &mut Row<'_>, column: Column, currency: Currency) -> Option<(Money, Money)> {
        let amount = row.amount(column, Some(currency))?;
        self.require(row, currency)?;
        Some((currency.round(amount), self.convert(amount, currency).or_else(|| row.bad(column, TOO_LARGE))?))
    }
}

/// The series' latest rate + the spread, from 0 to 1: 4.31% and 3% are 7.31%.
pub fn tie_cost_of_capital(
    settings: &mut Settings,
    interest: &Interest,
    sheet: Option<&Sheet<'_>>,
    as_of: Date,
    log: &mut Log,
) {
    let Interest { series, spread } = interest;
    let known =
        Sheet::collect(sheet, [Field::Date, Field::Series, Field::Rate], log, |row, [date, name, figure]| {
            let (date, name, rate) = (row.date(date)?, row.text(name)?, row.number(figure)?);
            if rate.abs() > Decimal::ONE {
                return row.bad(figure, "is over 100%; write a percentage as a fraction, such as 0.0431");
            }
            (date <= as_of && name.eq_ignore_ascii_case(series)).then_some((date, rate))
        });
    let Some((date, rate)) = known.into_iter().max_by_key(|(date, _)| *date) else {
        return log.problem(format!(
            "the cost of capital follows {series}, which has no rate on or before {as_of}; run `wco rates`, \
             or add a row to benchmark_rates.csv with date, series and rate"
        ));
    };
    settings.cost_of_capital =
        Share::try_from((rate + spread.decimal()).clamp(Decimal::ZERO, Decimal::ONE)).unwrap_or_default();
    settings.benchmark_rate = Some(BenchmarkRate { series: series.clone(), date, rate });
}

pub fn stale(books: &Books) -> Option<Finding> {
    let exchange = books.rates_in_use().into_iter().map(|it| (it.currency.to_string(), it.date));
    let all = exchange.chain(books.settings.benchmark_rate.iter().map(|it| (it.series.clone(), it.date)));
    let old = all.filter(|(_, date)| books.as_of - *date > FRESH_RATE_DAYS);
    let old: Vec<_> = old.map(|(name, date)| format!("{name} of {}", words::date(date))).collect();
    let message = format!(
        "These rates are over {FRESH_RATE_DAYS} days old: {}. Fetch or supply newer ones.",
        words::list(&old)
    );
    (!old.is_empty()).then(|| Finding::warning(FindingCode::OldRates, message))
}
