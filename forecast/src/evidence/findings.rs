//! What a reader should know of how the costs were checked, and what only a person can say.

use wco_ledger::{Books, Category, Finding, FindingCode, Recurrence, Share, words};
use wco_report::{CheckedAgainst, ItemSource, ItemState};

use super::Evidence;
use crate::schedule::{Item, Nature};

const NAMED: usize = 4;
/// Receipts that pass revenue by less than this may only be chance.
const LEAST_TAX_RATE: f64 = 0.04;

impl Evidence {
    pub(crate) fn findings(&self, books: &Books) -> Vec<Finding> {
        let is_unchecked = self.checked_against.is_none() && books.opening_cash().is_some();
        let mut findings = Vec::from_iter(
            is_unchecked.then(|| Finding::warning(FindingCode::CostsUnchecked, CheckedAgainst::NOTHING)),
        );
        findings.extend(self.bank_lacks.map(|why| {
            let message = format!("The statements do not check the forecast, since {why}. Supply them for every account, up to the books’ date.");
            Finding::warning(FindingCode::StatementsPartial, message)
        }));
        let listed = |is_wanted: &dyn Fn(&Item) -> bool, words: &dyn Fn(&Item) -> String| {
            let mut all: Vec<_> = self.items.iter().filter(|it| is_wanted(it)).map(words).collect();
            if all.len() > NAMED {
                let more = all.split_off(NAMED).len();
                all.push(format!("{more} more"));
            }
            (!all.is_empty()).then_some(all)
        };
        let with_amount =
            |it: &Item| format!("{} ({})", it.name, words::money(it.amount.abs(), books.currency()));
        let disputed = listed(&|it| it.question.is_some() && it.state != ItemState::OneOff, &|it| {
            format!("{}: {}", it.name, it.question.as_deref().unwrap_or_default())
        });
        findings.extend(disputed.map(|all| {
            Finding::warning(
                FindingCode::BankDisagrees,
                format!("The forecast follows the schedule, and the bank disagrees. {}", all.join(" ")),
            )
        }));
        findings.extend(listed(&|it| it.state == ItemState::LeftOut && it.source == ItemSource::Bank, &with_amount).map(|all| {
            let message = format!("You vouch for the schedule, so the forecast leaves out what the bank also shows: {}. Confirm any that goes on.", words::list(&all));
            Finding::warning(FindingCode::BankDisagrees, message)
        }));
        let is_news = |it: &Item| it.has_just_stopped(books.as_of);
        findings.extend(listed(&is_news, &with_amount).map(|all| {
            let message = format!("These payments seem to have stopped, and the forecast leaves them out: {}. Confirm any that goes on.", words::list(&all));
            Finding::info(FindingCode::RoutineStopped, message)
        }));
        findings.extend(listed(&|it| it.question.is_some() && it.state == ItemState::OneOff, &with_amount).map(|all| {
            let message = format!("In these weeks last year the bank showed {}, which the forecast does not repeat. Add any that will come again to the schedule.", words::list(&all));
            Finding::warning(FindingCode::OneOffAnniversary, message)
        }));
        findings.extend(self.beyond_statements(books));
        findings.extend(self.no_capital_spending(books));
        findings.extend(self.unstated_tax(books));
        findings.extend(self.not_cash());
        findings
    }

    fn beyond_statements(&self, books: &Books) -> Option<Finding> {
        let is_the_gap =
            |it: &&Item| it.source == ItemSource::ProfitAndLoss && it.expenses.len() > 1 && it.is_forecast();
        let gap = self
            .items
            .iter()
            .find(is_the_gap)
            .filter(|_| self.checked_against == Some(CheckedAgainst::Bank))?;
        let message = format!(
            "{}, so the forecast adds {} a month. If they are paid from another account, supply its statements.",
            gap.basis,
            words::money(gap.amount.abs(), books.currency())
        );
        Some(Finding::warning(FindingCode::CostsBeyondStatements, message))
    }

    fn no_capital_spending(&self, books: &Books) -> Option<Finding> {
        let is_planned = |it: &Item| {
            !it.flows.is_empty()
                && (it.category() == Category::CapitalSpending
                    || matches!(it.recurrence, Recurrence::Once { .. }))
        };
        let is_from_files = self.checked_against.is_some_and(|it| it != CheckedAgainst::User);
        let has_line = books.edits.iter().any(|it| matches!(it.action, wco_ledger::Action::Line(_)));
        let loans = if self.checked_against == Some(CheckedAgainst::Bank) { "" } else { "loan repayments, " };
        let message = format!(
            "No file shows what has not been paid before. Is any capital spending planned, or are {loans}dividends or a settlement due? Add them to the schedule."
        );
        (is_from_files && !has_line && !self.items.iter().any(is_planned))
            .then(|| Finding::info(FindingCode::NoCapitalSpending, message))
    }

    fn not_cash(&self) -> Option<Finding> {
        let expenses =
            self.expenses.as_ref().filter(|_| self.checked_against == Some(CheckedAgainst::ProfitAndLoss))?;
        let names: Vec<_> = expenses
            .lines
            .iter()
            .filter(|it| it.nature == Nature::NotCash)
            .map(|it| it.name.clone())
            .collect();
        let message = format!(
            "These expenses are taken to move no cash: {}. Add any that is paid to the schedule.",
            words::list(&names)
        );
        (!names.is_empty()).then(|| Finding::info(FindingCode::ExpensesNotCash, message))
    }

    fn unstated_tax(&self, books: &Books) -> Option<Finding> {
        let rate = Some(self.tax_rate(books))
            .filter(|it| *it >= LEAST_TAX_RATE && books.settings.sales_tax_rate == Share::NONE)?;
        let message = format!(
            "Receipts are about {} more than revenue, which the forecast takes for sales tax. Give its rate in the settings, so that DSO leaves it out.",
            words::percent(words::round(rate, 2))
        );
        Some(Finding::info(FindingCode::TaxInReceipts, message))
    }
}
