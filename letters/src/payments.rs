//! The week's payment proposal: each bill to pay, to pay less its discount or to hold, and why.

use std::collections::{HashMap, HashSet};

use wco_ledger::{Date, Document, Money, Side, words};
use wco_report::{ExpectedFlows, Letter, LetterTable, State, WorkItem, flows_by_document};

use crate::Writer;
use crate::template::Content;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Discount,
    Pay,
    Deduct,
    Hold,
}

type Worklist<'a> = HashMap<(&'a str, &'a str), &'a WorkItem>;

struct Plan<'a> {
    until: Date,
    discounts: Worklist<'a>,
    /// Only those of an accepted step.
    delays: Worklist<'a>,
    copies: Worklist<'a>,
    /// The suppliers that the plan stops paying early.
    paid_when_due: HashSet<&'a str>,
}

impl Writer<'_> {
    pub(crate) fn payments(&self, party: Option<&str>) -> Option<Letter> {
        let ledger = self.books.payables.as_ref()?;
        let list = |key, must_be_accepted: bool| -> Worklist {
            let step = self.step(key).filter(|it| !must_be_accepted || it.state == State::Locked);
            let items = step.into_iter().flat_map(|it| &it.worklist.items);
            items.filter_map(|it| Some(((it.name.as_str(), it.document.as_deref()?), it))).collect()
        };
        let plan = Plan {
            until: self.books.as_of + 7,
            discounts: list("take_discounts", false),
            delays: list("defer_bills", true),
            copies: list("check_duplicates", false),
            paid_when_due: self
                .step("pay_when_due")
                .into_iter()
                .flat_map(|it| &it.worklist.items)
                .map(|it| it.name.as_str())
                .collect(),
        };
        let flows: HashMap<_, _> = flows_by_document(Side::Payable, ledger, self.flows).into_iter().collect();
        let open = || ledger.open().map(|(id, it)| (id, ledger.parties.name(it.party), it));
        let bills =
            open().filter(|(_, name, it)| it.open.is_positive() && party.is_none_or(|own| own == *name));
        let mut rows: Vec<_> = bills
            .filter_map(|(id, name, bill)| {
                Some((self.verdict(name, bill, flows.get(&id).copied(), &plan)?, name, bill))
            })
            .collect();
        let mut to_pay = HashMap::<_, Money>::new();
        rows.iter()
            .filter(|it| it.0.0 != Verdict::Hold)
            .for_each(|it| *to_pay.entry(it.1).or_default() += it.0.2);
        for (_, name, credit) in open().filter(|(.., it)| it.open.is_negative()) {
            if let Some(left) = to_pay.get_mut(name).filter(|it| it.is_positive()) {
                let used = credit.open.max(-*left);
                *left += used;
                rows.push(((Verdict::Deduct, "A credit on the account".to_owned(), used), name, credit));
            }
        }
        rows.sort_by_key(|&((verdict, ..), name, bill)| (verdict == Verdict::Hold, name, verdict, bill.due));
        let total = |is_held: bool| {
            let own = rows.iter().filter(|it| (it.0.0 == Verdict::Hold) == is_held);
            self.as_invoiced(&own.map(|it| (it.2.currency, it.0.2)).collect::<Vec<_>>())
        };
        let row = |((verdict, why, amount), name, bill): &((Verdict, String, Money), &str, &Document)| {
            let verdict = ["Discount", "Pay", "Deduct", "Hold"][*verdict as usize].to_owned();
            vec![
                (*name).to_owned(),
                bill.number.to_string(),
                verdict,
                why.clone(),
                self.as_invoiced(&[(bill.currency, *amount)]),
            ]
        };
        let table = LetterTable {
            heads: vec!["Supplier", "Bill", "Proposal", "Why", "Amount"],
            rows: rows.iter().map(row).collect(),
            totals: vec![("To pay".to_owned(), total(false)), ("Held".to_owned(), total(true))],
        };
        let values = vec![("total", total(false)), ("until", words::date(plan.until))];
        let names: HashSet<_> = rows.iter().map(|it| it.1).collect();
        let cautions =
            Vec::from_iter(self.shortfall(&plan, to_pay.into_values().sum()).filter(|_| party.is_none()));
        (!names.is_empty())
            .then(|| self.write(Content { template: "payments", to: None, values, table, cautions }))
    }

    /// None for a bill that nobody would pay this week.
    fn verdict(
        &self,
        name: &str,
        bill: &Document,
        flows: Option<&ExpectedFlows>,
        plan: &Plan<'_>,
    ) -> Option<(Verdict, String, Money)> {
        let key = (name, bill.number.as_str());
        let day = words::day_and_month;
        let hold = |why: String| Some((Verdict::Hold, why, bill.open));
        let basis = flows.map_or("", |it| it.basis.as_str());
        let expected = flows.and_then(|it| it.expected_on);
        let discount = plan.discounts.get(&key).and_then(|it| Some((it.date?, it.amount)));
        let is_due = bill.due <= plan.until;
        if !is_due && discount.is_none_or(|(date, _)| date > plan.until) {
            let is_usually_early = expected.is_some_and(|date| date <= plan.until);
            let verdict = match plan.paid_when_due.contains(name) {
                true => hold(format!("Not due until {}", day(bill.due))),
                false => {
                    Some((Verdict::Pay, format!("As usual, though due on {}", day(bill.due)), bill.open))
                }
            };
            return verdict.filter(|_| is_usually_early);
        }
        if bill.hold || bill.disputed || basis.starts_with("on hold") {
            return hold("On hold or in dispute".to_owned());
        }
        if let Some(copy) = plan.copies.get(&key) {
            return hold(format!("May be entered twice: {}", copy.note));
        }
        let stated = expected.filter(|_| basis.starts_with(ExpectedFlows::STATED));
        if let Some(date) =
            plan.delays.get(&key).and_then(|it| it.date).or(stated).filter(|&date| date > plan.until)
        {
            return hold(format!("To be paid on {}", day(date)));
        }
        Some(match discount {
            Some((date, saving)) => {
                let saved = self.as_invoiced(&[(bill.currency, saving)]);
                (Verdict::Discount, format!("Saves {saved} if paid by {}", day(date)), bill.open - saving)
            }
            None if bill.due < self.books.as_of => {
                (Verdict::Pay, format!("Overdue since {}", day(bill.due)), bill.open)
            }
            None => (Verdict::Pay, format!("Due on {}", day(bill.due)), bill.open),
        })
    }

    /// Paying all that is due may be more than the forecast, which follows the company's habit, allows for.
    fn shortfall(&self, plan: &Plan<'_>, proposed: Money) -> Option<String> {
        let forecast = &self.report.forecast;
        let bills = self.flows.iter().filter(|it| it.line == wco_ledger::Line::OpenPayables);
        let more = proposed + bills.map(|it| it.between(self.books.as_of, plan.until)).sum::<Money>();
        let short = forecast.minimum_cash
            - (forecast.daily_cash.iter().take(7).copied().min()? - more.max(Money::ZERO));
        short.is_positive().then(|| {
            format!(
                "Paying all of this could take cash {} under the minimum this week.",
                words::money(short, self.report.currency)
            )
        })
    }
}
