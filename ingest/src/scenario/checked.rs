//! One written change against the books.

use std::collections::BTreeSet;

use rust_decimal::{Decimal, dec};
use wco_ledger::{Books, Currency, Id, ItemId, Items, PartyId, Share, Shock, Side, Stock, words};

use super::written::WrittenChange;
use crate::sheet::{TOO_LARGE, bounded};
use crate::text::{likeness, quoted};

const MOST_DAYS: i32 = 365;
const FORECAST_DAYS: i32 = 91;
/// Of all a scenario's rises multiplied together, which keeps amounts within bounds.
const MOST_GROWTH: Decimal = dec!(100);
const SUGGESTED: usize = 3;
/// A list no longer than this is given whole.
const LISTED_WHOLE: usize = 10;

/// A problem reads on from the change's place, and says what to do.
type Checked<T> = Result<T, String>;

pub struct Checker<'a> {
    books: &'a Books,
    growth: Decimal,
    revalued: Vec<Currency>,
}

impl<'a> Checker<'a> {
    pub fn new(books: &'a Books) -> Checker<'a> {
        Checker { books, growth: Decimal::ONE, revalued: Vec::new() }
    }

    pub fn shock(&mut self, change: WrittenChange, line: u32) -> Checked<Shock> {
        use WrittenChange::*;
        Ok(match change {
            DelayReceipts { customer, days: late } => Shock::LateReceipts {
                customer: self.any_party(Side::Receivable, customer)?,
                days: days(late, 0)?,
            },
            CustomerDefault { customer, recovery } => Shock::Default {
                customer: self.party(Side::Receivable, &customer)?,
                recovery: recovery.unwrap_or(Share::NONE),
            },
            CustomerTerms { customer, from_days, to_days } => {
                self.terms(Side::Receivable, customer, from_days, to_days)?
            }
            SupplierTerms { supplier, from_days, to_days } => {
                self.terms(Side::Payable, supplier, from_days, to_days)?
            }
            Sales { customer, percent } => self.volume(Side::Receivable, customer, percent)?,
            Costs { supplier, percent } => self.volume(Side::Payable, supplier, percent)?,
            LeadTime { supplier, sku, days: more } => {
                Shock::LeadTime { items: self.items(supplier, sku)?, days: days(more, -MOST_DAYS)? }
            }
            ServiceLevel { level } if (dec!(0.5)..Decimal::ONE).contains(&level.decimal()) => {
                self.stock().map(|_| Shock::ServiceLevel(level))?
            }
            ServiceLevel { .. } => return Err("`level` must be from 0.5 to under 1, such as 0.98".to_owned()),
            ExchangeRate { currency, rate } => self.rate(currency, rate)?,
            OneOff { date, .. } if !(1..=FORECAST_DAYS).contains(&(date.0 - self.books.as_of)) => {
                return Err(format!(
                    "`date` must be in the 13 weeks after the books' date, {}",
                    self.books.as_of
                ));
            }
            OneOff { name, amount, date } => {
                let amount = bounded(amount).ok_or_else(|| format!("`amount` {TOO_LARGE}"))?;
                Shock::OneOff { name, amount: self.books.currency().round(amount), date: date.0, line }
            }
        })
    }

    fn party(&self, side: Side, name: &str) -> Checked<PartyId> {
        let noun = side.party_noun();
        let table = side.table().name();
        let ledger =
            self.books.ledger(side).ok_or_else(|| format!("the books name no {noun}; supply {table}.csv"))?;
        ledger
            .parties
            .find(name)
            .ok_or_else(|| unknown(noun, name, ledger.parties.iter().map(|(_, name)| name)))
    }

    fn any_party(&self, side: Side, name: Option<String>) -> Checked<Option<PartyId>> {
        let is_everyone =
            |name: &String| name.trim().eq_ignore_ascii_case("all") && self.party(side, name).is_err();
        name.filter(|name| !is_everyone(name)).map(|name| self.party(side, &name)).transpose()
    }

    /// For a change to future business, which the books must show some of.
    fn trading(&self, side: Side, name: Option<String>) -> Checked<Option<PartyId>> {
        let Books { financials, orders, .. } = self.books;
        if self.books.ledger(side).is_none()
            && financials.is_empty()
            && orders.iter().all(|order| order.side != side)
        {
            return Err(format!(
                "the books show no such business; supply {}.csv or financials.csv",
                side.table().name()
            ));
        }
        self.any_party(side, name)
    }

    fn terms(&self, side: Side, party: Option<String>, from: Option<i32>, to: i32) -> Checked<Shock> {
        let party = self.trading(side, party)?;
        let documents = self.books.ledger(side).into_iter().flat_map(|ledger| &ledger.documents);
        let own =
            documents.filter(|it| party.is_none_or(|party| party == it.party) && it.amount.is_positive());
        let known: BTreeSet<_> = own.map(|it| it.terms_days()).collect();
        if let Some(from) = from.filter(|from| !known.is_empty() && !known.contains(from)) {
            let mut nearest: Vec<_> = known.into_iter().collect();
            nearest.sort_by_key(|days| days.abs_diff(from));
            let nearest: Vec<_> = nearest.iter().take(SUGGESTED).map(i32::to_string).collect();
            return Err(format!(
                "no such document is on {from} days; the nearest are {}",
                words::list(&nearest)
            ));
        }
        Ok(Shock::Terms { side, party, from_days: from, to_days: days(to, 0)? })
    }

    fn volume(&mut self, side: Side, party: Option<String>, percent: Decimal) -> Checked<Shock> {
        if !(dec!(-100)..=dec!(1000)).contains(&percent) {
            return Err("`percent` must be from -100 to 1000, such as -15 for a fall of 15%".to_owned());
        }
        let factor = self.growing(Decimal::ONE + percent / Decimal::ONE_HUNDRED)?;
        Ok(Shock::Volume { side, party: self.trading(side, party)?, factor })
    }

    fn rate(&mut self, currency: Currency, rate: Decimal) -> Checked<Shock> {
        let home = self.books.currency();
        let old = self.books.rates.iter().rfind(|it| it.currency == currency && currency != home);
        let old = old
            .ok_or_else(|| {
                format!("the books hold no rate for {currency}; name a foreign currency in rates.csv")
            })?
            .rate;
        if self.revalued.contains(&currency) {
            return Err(format!("{currency} already has a new rate; keep one"));
        }
        self.revalued.push(currency);
        let factor = rate.checked_div(old).filter(|factor| (dec!(0.1)..=dec!(10)).contains(factor));
        let factor = factor.ok_or_else(|| {
            format!("`rate` must be within ten times today's {old}; give the {home} that one {currency} buys")
        })?;
        Ok(Shock::ExchangeRate { currency, factor: self.growing(factor)? })
    }

    fn growing(&mut self, factor: Decimal) -> Checked<Decimal> {
        let growth = self.growth * factor.max(Decimal::ONE);
        if growth > MOST_GROWTH {
            return Err(format!(
                "with those before it, this multiplies amounts by over {MOST_GROWTH}; use smaller rises"
            ));
        }
        self.growth = growth;
        Ok(factor)
    }

    fn stock(&self) -> Checked<&'a Stock> {
        self.books.stock.as_ref().ok_or_else(|| "the books hold no stock; supply inventory.csv".to_owned())
    }

    fn items(&self, supplier: Option<String>, sku: Option<String>) -> Checked<Items> {
        let Stock { items, suppliers, .. } = self.stock()?;
        let is_everyone =
            |name: &String| name.trim().eq_ignore_ascii_case("all") && suppliers.find(name).is_none();
        match (supplier.filter(|it| !is_everyone(it)), sku) {
            (None, None) => Ok(Items::All),
            (Some(_), Some(_)) => Err("give `supplier` or `sku`, not both".to_owned()),
            (Some(name), None) => {
                let missing =
                    || unknown("supplier of inventory", &name, suppliers.iter().map(|(_, name)| name));
                suppliers.find(&name).map(Items::From).ok_or_else(missing)
            }
            (None, Some(sku)) => {
                let found = items.iter().position(|item| item.sku == sku.trim()).map(ItemId::at);
                found
                    .map(Items::One)
                    .ok_or_else(|| unknown("item", &sku, items.iter().map(|item| item.sku.as_str())))
            }
        }
    }
}

fn days(days: i32, least: i32) -> Checked<i32> {
    (least..=MOST_DAYS)
        .contains(&days)
        .then_some(days)
        .ok_or_else(|| format!("give from {least} to {MOST_DAYS} days, not {days}"))
}

pub fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut known: Vec<_> = known.map(|it| (likeness(name, it), it)).collect();
    known.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (lead, count) = if known.len() <= LISTED_WHOLE {
        ("the nearest first, there are", LISTED_WHOLE)
    } else {
        ("the nearest are", SUGGESTED)
    };
    let names: Vec<_> = known.iter().take(count).map(|(_, it)| quoted(it)).collect();
    let choice = if names.is_empty() {
        "there are none".to_owned()
    } else {
        format!("{lead} {}", words::list(&names))
    };
    format!("{} is no {what}; {choice}", quoted(name))
}
