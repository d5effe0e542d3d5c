//! Parties, items, documents, rankings and ratios.

use std::collections::HashMap;

use wco_ledger::{Document, DocumentId, Id, Ledger, Money, Side, words};
use wco_report::{Customer, Ranking, Ratio, StockItem, Total, flows_by_document};

use super::{Found, LISTED, View, lacking, total_words};
use crate::Declined;

pub(super) fn ratio_words(ratio: Option<Ratio>) -> &'static str {
    match ratio {
        Some(Ratio::Dso) => "DSO",
        Some(Ratio::Dio) => "DIO",
        Some(Ratio::Dpo) => "DPO",
        Some(Ratio::Ccc) | None => "the cash conversion cycle",
    }
}

/// The first sentence is the verdict.
fn led_by_first(sentences: Vec<String>, what: &str) -> Result<Found, Declined> {
    let mut sentences = sentences.into_iter();
    Ok(Found::saying(sentences.next().ok_or_else(|| lacking(what))?, sentences))
}

impl View<'_> {
    fn ledgers(&self) -> impl Iterator<Item = (Side, &Ledger)> {
        Side::BOTH.into_iter().filter_map(|side| Some((side, self.books.ledger(side)?)))
    }

    fn described(&self, side: Side, ledger: &Ledger, documents: &[(DocumentId, &Document)]) -> Vec<String> {
        let flows: HashMap<_, _> = flows_by_document(side, ledger, self.flows).into_iter().collect();
        let describe = |(id, it): &(DocumentId, &Document)| {
            let open = format!(
                "has {} open, due {}",
                words::exact_money(it.open, self.books.currency()),
                words::date(it.due)
            );
            let state = match (it.open.is_zero(), it.paid_on, flows.get(id).and_then(|it| it.expected_on)) {
                (true, Some(day), _) => format!("was paid on {}", words::date(day)),
                (true, None, _) => "is settled".to_owned(),
                (false, _, Some(day)) => format!("{open} and expected by {}", words::date(day)),
                (false, _, None) => format!("{open}, with no day in the forecast"),
            };
            let noun = if side == Side::Receivable { "Invoice" } else { "Bill" };
            format!("{noun} {} of {} {state}.", it.number, ledger.parties.name(it.party))
        };
        documents.iter().map(describe).collect()
    }

    pub(super) fn position(&self, name: &str) -> Result<Found, Declined> {
        let (mut sentences, mut pages) = (Vec::new(), Vec::new());
        for (side, ledger) in self.ledgers() {
            let Some(party) = ledger.parties.find(name) else { continue };
            let mut open: Vec<_> = ledger.open().filter(|(_, it)| it.party == party).collect();
            open.sort_by_key(|(_, it)| -it.open);
            let (name, total) =
                (ledger.parties.name(party), self.money(open.iter().map(|(_, it)| it.open).sum()));
            let owes = if side == Side::Receivable { "owes" } else { "is owed" };
            sentences
                .push(format!("{name} {owes} {total}, on {}.", words::count(open.len(), "open document")));
            let customer =
                self.receivables.customers.iter().find(|it| side == Side::Receivable && it.name == name);
            sentences.extend(
                customer
                    .filter(|it| it.overdue.is_positive())
                    .map(|it| format!("{} of it is overdue.", self.money(it.overdue))),
            );
            sentences.extend(
                customer
                    .and_then(|it| it.days_late)
                    .map(|days| format!("It pays {} after the due date, on average.", words::days(days))),
            );
            sentences.extend(self.described(side, ledger, &open[..open.len().min(3)]));
            pages.push((format!("/{}", side.party_noun()), name.to_owned()));
        }
        for item in self.inventory.items.iter().filter(|it| it.sku.eq_ignore_ascii_case(name)) {
            sentences.push(format!(
                "{} has {} on hand, worth {}.",
                item.sku,
                words::number(item.on_hand, 1),
                self.money(item.value)
            ));
            sentences.extend(
                item.reorder_point.map(|it| format!("Its reorder point is {}.", words::number(it as f64, 0))),
            );
            sentences.extend(
                item.excess
                    .filter(|it| it.is_positive())
                    .map(|it| format!("{} of it is excess.", self.money(it))),
            );
            pages.push(("/item".to_owned(), item.sku.clone()));
        }
        let found = led_by_first(sentences, "customer, supplier or item of that name")?;
        Ok(pages.iter().fold(found, |found, (page, name)| found.link(name, page, &[("name", name)])))
    }

    pub(super) fn document(&self, number: &str, party: Option<&str>) -> Result<Found, Declined> {
        let of_ledger = |(side, ledger): (Side, &Ledger)| {
            let is_meant = |it: &Document| {
                it.number.eq_ignore_ascii_case(number)
                    && party.is_none_or(|name| ledger.parties.find(name) == Some(it.party))
            };
            let all = ledger.documents.iter().enumerate().filter(|(_, it)| is_meant(it));
            self.described(
                side,
                ledger,
                &all.map(|(at, it)| (DocumentId::at(at), it)).take(LISTED).collect::<Vec<_>>(),
            )
        };
        led_by_first(self.ledgers().flat_map(of_ledger).collect(), "invoice or bill of that number")
    }

    pub(super) fn ranking(&self, list: Ranking) -> Result<Found, Declined> {
        let of_money = |name: &String, amount: Money| (name.clone(), amount.to_f64(), self.money(amount));
        let customers = |amount: fn(&Customer) -> Money| {
            self.receivables.customers.iter().map(|it| of_money(&it.name, amount(it))).collect()
        };
        let items = |amount: fn(&StockItem) -> Money| {
            self.inventory.items.iter().map(|it| of_money(&it.sku, amount(it))).collect()
        };
        let late = |it: &Customer| {
            it.days_late
                .or(it.days_overdue)
                .map(|days| (it.name.clone(), days, format!("{} late", words::days(days))))
        };
        let (mut rows, lead, page): (Vec<_>, _, _) = match list {
            Ranking::MostOverdue => (customers(|it| it.overdue), "has the most overdue", "/customer"),
            Ranking::LargestCustomers => (customers(|it| it.balance), "owes the most", "/customer"),
            Ranking::SlowestPayers => {
                (self.receivables.customers.iter().filter_map(late).collect(), "pays latest", "/customer")
            }
            Ranking::LargestSuppliers => (
                self.payables.suppliers.iter().map(|it| of_money(&it.name, it.balance)).collect(),
                "is owed the most",
                "/supplier",
            ),
            Ranking::LargestItems => (items(|it| it.value), "holds the most value", "/item"),
            Ranking::ExcessItems => {
                (items(|it| it.excess.unwrap_or_default()), "has the most excess", "/item")
            }
        };
        rows.retain(|it| it.1 > 0.0);
        rows.sort_by(|one, other| other.1.total_cmp(&one.1));
        rows.truncate(LISTED);
        let Some(((name, _, figure), rest)) = rows.split_first() else {
            return Ok(Found::saying("The books show none.".to_owned(), []));
        };
        let rest: Vec<_> = rest.iter().map(|(name, _, figure)| format!("{name} ({figure})")).collect();
        let all = self.inventory.excess.zip(self.inventory.dead).filter(|_| list == Ranking::ExcessItems);
        let all = all.map(|(excess, dead)| {
            format!("In all, {} is excess and {} is dead.", self.money(excess), self.money(dead))
        });
        let next = (!rest.is_empty()).then(|| format!("After it: {}.", words::list(&rest)));
        let found = Found::saying(format!("{name} {lead}: {figure}."), next.into_iter().chain(all));
        Ok(rows.iter().fold(found, |found, (name, ..)| found.link(name, page, &[("name", name)])))
    }

    pub(super) fn total(&self, figure: Total) -> Result<Found, Declined> {
        let (amount, fact) = match figure {
            Total::Receivables => (self.receivables.balance, "receivables.balance"),
            Total::OverdueReceivables => (self.receivables.overdue, "receivables.overdue"),
            Total::Payables => (self.payables.balance, "payables.balance"),
            Total::OverduePayables => (self.payables.overdue, "payables.overdue"),
            Total::Inventory => (self.inventory.value, "inventory.value"),
            Total::MinimumCash => (Some(self.forecast.minimum_cash), "forecast.minimum_cash"),
        };
        let (amount, label) =
            (amount.ok_or_else(|| lacking("such ledger"))?, words::capitalised(total_words(figure)));
        Ok(Found::saying(format!("{label} is {}.", self.money(amount)), []).fact(&label, fact))
    }

    pub(super) fn ratios(&self, ratio: Option<Ratio>) -> Result<Found, Declined> {
        let (own, sector) = (self.cycle, &self.books.settings.benchmark);
        let all = [
            (Ratio::Ccc, "ccc.ccc", own.ccc, sector.ccc),
            (Ratio::Dso, "ccc.dso", own.dso, sector.dso),
            (Ratio::Dio, "ccc.dio", own.dio, sector.dio),
            (Ratio::Dpo, "ccc.dpo", own.dpo, sector.dpo),
        ];
        let is_whole = ratio.is_none_or(|it| it == Ratio::Ccc);
        let known: Vec<_> = all
            .into_iter()
            .filter(|it| is_whole || Some(it.0) == ratio)
            .filter_map(|it| Some((words::capitalised(ratio_words(Some(it.0))), it.1, it.2?, it.3)))
            .collect();
        let sentences = known.iter().map(|(name, _, days, sector)| {
            format!("{name} is {}, against the sector's {}.", words::days(*days), words::days(*sector))
        });
        let is_known = ratio != Some(Ratio::Ccc) || own.ccc.is_some();
        let found = led_by_first(
            sentences.filter(|_| is_known).collect(),
            "such ratio: it needs its ledger, and monthly revenue or costs",
        )?;
        Ok(known.iter().fold(found, |found, (name, fact, ..)| found.fact(name, fact)))
    }
}
