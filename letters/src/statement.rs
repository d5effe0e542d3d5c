//! A customer's statement, with a reminder that suits its lateness.

use std::collections::BTreeMap;

use wco_ledger::{Currency, Document, DocumentId, Id, Money, Side, words};
use wco_report::{ExpectedFlows, Letter, LetterTable, flows_by_document};

use crate::Writer;
use crate::template::Content;

const DAYS_TO_PAY: i32 = 7;

struct Entry<'a> {
    document: &'a Document,
    /// Why it is not asked for now.
    excuse: Option<&'static str>,
}

impl Writer<'_> {
    /// Without a name, for each customer that has something to be reminded of, in the order of the report.
    pub(crate) fn statements(&self, party: Option<&str>) -> Vec<Letter> {
        let Some(ledger) = &self.books.receivables else { return Vec::new() };
        let flows: BTreeMap<_, _> = flows_by_document(Side::Receivable, ledger, self.flows)
            .into_iter()
            .map(|(id, it)| (id.index(), it))
            .collect();
        let mut accounts = BTreeMap::<&str, Vec<Entry>>::new();
        for (id, document) in ledger.open() {
            let excuse = self.excuse(id, document, &flows);
            accounts.entry(ledger.parties.name(document.party)).or_default().push(Entry { document, excuse });
        }
        let customers =
            self.report.receivables.customers.iter().filter(|it| party.is_none_or(|name| it.name == name));
        let letters =
            customers.filter_map(|it| Some(self.statement(&it.name, accounts.remove(it.name.as_str())?)));
        letters.filter(|it| party.is_some() || it.template != "statement").collect()
    }

    fn excuse(
        &self,
        id: DocumentId,
        it: &Document,
        flows: &BTreeMap<usize, &ExpectedFlows>,
    ) -> Option<&'static str> {
        let basis = flows.get(&id.index()).map_or("", |it| it.basis.as_str());
        if it.disputed || basis.starts_with("disputed") {
            Some("In query")
        } else {
            (it.promised_on > Some(self.books.as_of) || basis.starts_with("promised")).then_some("Promised")
        }
    }

    fn statement(&self, name: &str, mut entries: Vec<Entry<'_>>) -> Letter {
        let as_of = self.books.as_of;
        entries.sort_by_key(|it| it.document.due);
        let is_owed =
            |it: &&Entry| it.document.open.is_positive() && it.document.due < as_of && it.excuse.is_none();
        // Credits count against what is asked for, whatever their dates.
        let asked = || entries.iter().filter(|it| is_owed(it) || it.document.open.is_negative());
        let is_behind = asked().map(|it| it.document.open).sum::<Money>().is_positive();
        let days = entries.iter().find(is_owed).filter(|_| is_behind).map_or(0, |it| as_of - it.document.due);
        let row = |it: &Entry| {
            let Document { number, issued, due, open, currency, .. } = it.document;
            let state = match it.excuse {
                _ if open.is_negative() => "Credit".to_owned(),
                Some(excuse) => excuse.to_owned(),
                None if *due < as_of => format!("{} overdue", words::days((as_of - *due).into())),
                None => String::new(),
            };
            vec![
                number.to_string(),
                words::date(*issued),
                words::date(*due),
                state,
                self.as_invoiced(&[(*currency, *open)]),
            ]
        };
        let total = |entries: &mut dyn Iterator<Item = &Entry>| {
            self.as_invoiced(&entries.map(|it| (it.document.currency, it.document.open)).collect::<Vec<_>>())
        };
        let balance = total(&mut entries.iter());
        let overdue = total(&mut asked().filter(|_| is_behind));
        let totals =
            [("Balance", &balance)].into_iter().chain(is_behind.then_some(("Of which overdue", &overdue)));
        let table = LetterTable {
            heads: vec!["Number", "Issued", "Due", "", "Open"],
            rows: entries.iter().map(row).collect(),
            totals: totals.map(|(label, amount)| (label.to_owned(), amount.clone())).collect(),
        };
        let is_foreign = entries.iter().any(|it| it.document.currency != self.books.currency());
        let caution = "Foreign amounts are converted back from the books, and may be a cent out.";
        self.write(Content {
            template: match days {
                0 => "statement",
                1..=30 => "reminder",
                31..=60 => "second_reminder",
                _ => "final_notice",
            },
            to: Some(name.to_owned()),
            values: vec![
                ("customer", name.to_owned()),
                ("balance", balance),
                ("overdue", overdue),
                ("days_overdue", words::days(days.into())),
                (
                    "pay_by",
                    words::date(
                        self.books.settings.calendar.on_or_after(self.today.max(as_of) + DAYS_TO_PAY),
                    ),
                ),
            ],
            table,
            cautions: Vec::from_iter(is_foreign.then(|| caution.to_owned())),
        })
    }

    /// Amounts in the company's currency, added up in the currencies that they were invoiced in.
    pub(crate) fn as_invoiced(&self, amounts: &[(Currency, Money)]) -> String {
        let mut sums = BTreeMap::<&str, (Currency, Money)>::new();
        for &(currency, amount) in amounts {
            let rate = self.books.rate(currency, self.books.as_of);
            let own = rate
                .and_then(|rate| amount.decimal().checked_div(rate))
                .map(|it| (currency, currency.round(it)));
            let (currency, amount) = own.unwrap_or((self.books.currency(), amount));
            sums.entry(currency.code()).or_insert((currency, Money::ZERO)).1 += amount;
        }
        let sums: Vec<_> =
            sums.into_values().map(|(currency, sum)| words::exact_money(sum, currency)).collect();
        if sums.is_empty() {
            words::exact_money(Money::ZERO, self.books.currency())
        } else {
            words::list(&sums)
        }
    }
}
