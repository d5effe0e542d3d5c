//! The forecast by category beside the bank's actuals, and the bridge from EBITDA to its net cash flow.

use std::collections::BTreeMap;

use wco_ledger::{Category, Date, Line, Money, Side};
use wco_report::{BridgeStep, CategoryCash, CheckedAgainst, ItemSource, ItemState, Reconciliation};

use crate::bank::{BankLine, Kind, vocabulary};
use crate::schedule::{Expenses, Item, MONTH_DAYS, Nature};
use crate::{DAYS, Engine, Evidence, flow};

/// A gap matters above these shares of the 13 weeks' payments. The bank explains payments that are no expense, such
/// as a loan's principal, so a forecast may be further under the profit and loss than over it.
const FLATTERING: f64 = 0.075;
const HARSH: f64 = 0.2;
/// The same weekdays, a year before.
const YEAR_OF_WEEKS: i32 = 364;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Heading {
    Customers,
    OtherReceipts,
    Suppliers,
    Payments(Category),
    OneOffs,
    Financing,
}

impl Heading {
    fn of(category: Category, amount: Money) -> Heading {
        match category {
            _ if amount.is_positive() => Heading::OtherReceipts,
            Category::FacilityInterest => Heading::Payments(Category::DebtService),
            Category::Fx => Heading::Payments(Category::Other),
            own @ (Category::Payroll
            | Category::Tax
            | Category::DebtService
            | Category::CapitalSpending
            | Category::Other) => Heading::Payments(own),
        }
    }

    fn label(self) -> &'static str {
        match self {
            Heading::Customers => "Customers",
            Heading::OtherReceipts => "Other receipts",
            Heading::Suppliers => "Suppliers",
            Heading::Payments(Category::Payroll) => "Payroll",
            Heading::Payments(Category::Tax) => "Tax",
            Heading::Payments(Category::DebtService | Category::FacilityInterest) => "Debt service",
            Heading::Payments(Category::CapitalSpending) => "Capital spending",
            Heading::Payments(Category::Other | Category::Fx) => "Other payments",
            Heading::OneOffs => "One-offs",
            Heading::Financing => "Revolver and transfers",
        }
    }
}

impl Engine {
    /// Before any scenario, which is meant to differ from the past.
    pub(crate) fn reconcile(&self) -> Reconciliation {
        let forecast = self.by_heading();
        let today = self.books.as_of;
        let last_year = today - YEAR_OF_WEEKS;
        let [recent, last_year] =
            [today - DAYS as i32, last_year].map(|from| self.actuals(from, from + DAYS as i32));
        let mut headings: Vec<_> =
            [&recent, &last_year].into_iter().flatten().chain([&forecast]).flat_map(|it| it.keys()).collect();
        headings.sort();
        headings.dedup();
        let of =
            |all: &BTreeMap<Heading, Money>, heading: &Heading| all.get(heading).copied().unwrap_or_default();
        let row = |heading: &Heading| CategoryCash {
            name: heading.label().to_owned(),
            forecast: of(&forecast, heading),
            last_13_weeks: recent.as_ref().map(|it| of(it, heading)),
            last_year: last_year.as_ref().map(|it| of(it, heading)),
        };
        let is_empty = |it: &CategoryCash| {
            [Some(it.forecast), it.last_13_weeks, it.last_year].iter().flatten().all(|it| it.is_zero())
        };
        let payments = -forecast.values().filter(|it| it.is_negative()).map(|it| it.to_f64()).sum::<f64>();
        let bridged = self
            .evidence()
            .expenses
            .as_ref()
            .and_then(|it| self.bridge(it, forecast.values().copied().sum()));
        let (bridge, rest) = bridged.unwrap_or_else(|| (Vec::new(), self.left_out()));
        let is_material = rest.to_f64() > FLATTERING * payments || -rest.to_f64() > HARSH * payments;
        Reconciliation {
            categories: headings.into_iter().map(row).filter(|it| !is_empty(it)).collect(),
            bridge,
            unexplained: Some(rest).filter(|_| is_material),
        }
    }

    fn by_heading(&self) -> BTreeMap<Heading, Money> {
        let lines = self.before_scenario.lines();
        let trade = |side| lines[Line::open(side)].total() + lines[Line::future(side)].total();
        let mut all = BTreeMap::from([
            (Heading::Customers, trade(Side::Receivable)),
            (Heading::Suppliers, trade(Side::Payable)),
        ]);
        for source in self.scheduled_flows_of(&self.before_scenario) {
            source.flows.iter().for_each(|&(_, amount)| {
                *all.entry(Heading::of(source.category(), amount)).or_default() += amount
            });
        }
        all
    }

    /// After `from` and up to `to`. None unless the statements cover those days.
    fn actuals(&self, from: Date, to: Date) -> Option<BTreeMap<Heading, Money>> {
        let evidence = self.evidence();
        evidence.bank.main_coverage().holds_all(from + 1, to).then_some(())?;
        let mut categories = vec![None; evidence.bank.lines.len()];
        let (typed, found): (Vec<_>, Vec<_>) = evidence.items.iter().partition(|it| it.source.is_typed());
        for item in found.into_iter().chain(typed).filter(|it| it.state != ItemState::OneOff) {
            item.lines.iter().for_each(|&at| categories[at] = Some(item.category()));
        }
        let heading = |line: &BankLine, category: Option<Category>| match (&line.kind, category) {
            (_, Some(category)) => Heading::of(category, line.amount),
            (Kind::Trade(Side::Receivable), _) => Heading::Customers,
            (Kind::Trade(Side::Payable), _) => Heading::Suppliers,
            (Kind::Financing | Kind::Transfer, _) => Heading::Financing,
            (Kind::OneOff, _) => Heading::OneOffs,
            (Kind::Item(name), _) => {
                let item = evidence.items.iter().find(|it| it.name.eq_ignore_ascii_case(name));
                Heading::of(item.map_or(Category::Other, Item::category), line.amount)
            }
            (Kind::Routine | Kind::Other, _) => Heading::of(Category::Other, line.amount),
        };
        let mut all = BTreeMap::new();
        for (line, category) in
            evidence.bank.lines.iter().zip(categories).filter(|(it, _)| from < it.date && it.date <= to)
        {
            *all.entry(heading(line, category)).or_default() += line.amount;
        }
        Some(all)
    }

    /// What the bank shows going out, and the forecast does not repeat: items that a vouched schedule lacks or that
    /// have just stopped, and sums that leave for another account and do not come back.
    fn left_out(&self) -> Money {
        let Evidence { items, bank, checked_against, .. } = self.evidence();
        let is_dropped = |it: &&Item| {
            it.source == ItemSource::Bank
                && (it.state == ItemState::LeftOut || it.has_just_stopped(self.books.as_of))
        };
        let dropped = -items.iter().filter(is_dropped).filter_map(Item::monthly).sum::<f64>() / MONTH_DAYS;
        let unpaired = || {
            bank.lines
                .iter()
                .filter(|it| matches!(it.kind, Kind::Financing | Kind::Transfer) && !it.is_certain)
                .filter(|it| !vocabulary::is_borrowing(&it.key))
        };
        let [back, out] = [true, false].map(|is_in| {
            unpaired().filter(|it| it.amount.is_positive() == is_in).map(BankLine::size).sum::<f64>()
        });
        let is_one_way =
            *checked_against == Some(CheckedAgainst::Bank) && back < out / 4.0 && unpaired().count() > 3;
        let gone = if is_one_way { (out - back) / f64::from(bank.main_coverage().days()) } else { 0.0 };
        self.books.currency().round_f64((dropped + gone) * DAYS as f64)
    }

    /// With what is left over, which is its last step.
    fn bridge(&self, expenses: &Expenses, net: Money) -> Option<(Vec<BridgeStep>, Money)> {
        let evidence = self.evidence();
        let books = &self.books;
        let months = DAYS as f64 / MONTH_DAYS;
        let invoiced = |side| self.outlook(side).daily_volume() * DAYS as f64;
        let revenue = match &evidence.levels[Side::Receivable] {
            _ if evidence.is_in_items[Side::Receivable] => expenses.monthly_revenue() * months,
            Some(level) if level.source == crate::level::PaceSource::Bank => {
                evidence.sales_by_figures(books)?.total(self.horizon.first(), self.horizon.last())
            }
            Some(level) => invoiced(Side::Receivable) / level.factor,
            None => invoiced(Side::Receivable) / (1.0 + books.settings.sales_tax_rate.to_f64()),
        };
        let materials = expenses.share_of_revenue(|it| it.nature == Nature::Materials)? * revenue;
        let fixed =
            expenses.lines.iter().filter(|it| matches!(it.nature, Nature::Payroll | Nature::Overhead));
        let ebitda = revenue - materials - fixed.map(|it| it.monthly()).sum::<f64>() * months;

        let lines = self.before_scenario.lines();
        let paid = |side| (lines[Line::open(side)].total() + lines[Line::future(side)].total()).to_f64();
        let [mut debt, mut income_tax, mut once, mut timing] = [0.0; 4];
        let items = || evidence.items.iter().filter(|it| it.is_forecast());
        let is_other_tax = |it: &&Item| {
            it.category() == Category::Tax && it.sales_tax.is_none() && !vocabulary::is_sales_tax(&it.text)
        };
        // Taxes beyond what is accrued on income, such as those on payroll and property, are within EBITDA.
        let accrued: f64 =
            expenses.lines.iter().filter(|it| it.nature == Nature::IncomeTax).map(|it| it.monthly()).sum();
        let taxes: f64 =
            items().filter(is_other_tax).filter(|it| !it.gives_way).filter_map(Item::monthly).sum();
        let on_income = if taxes < 0.0 { (accrued / -taxes).clamp(0.0, 1.0) } else { 1.0 };
        for item in items() {
            let cash = flow::total(&item.flows).to_f64();
            let share = if is_other_tax(&item) { item.monthly().map_or(1.0, |_| on_income) } else { 0.0 };
            income_tax += share * cash;
            match (item.category(), item.monthly()) {
                (Category::DebtService | Category::FacilityInterest, _) => debt += cash,
                (Category::CapitalSpending | Category::Fx, _) | (_, None) => once += (1.0 - share) * cash,
                // The typed item that takes over bears the usual amount.
                (_, Some(_)) if item.gives_way => timing += (1.0 - share) * cash,
                (_, Some(monthly)) => timing += (1.0 - share) * (cash - monthly * months),
            }
        }
        let inputs = &self.before_scenario.inputs;
        let returns: Money = self.before_scenario.tax(DAYS).iter().map(|it| it.flow.amount).sum();
        let on_trade = Side::BOTH
            .map(|side| invoiced(side) * (1.0 - 1.0 / (1.0 + books.settings.tax_rate(side).to_f64())));
        timing += books.settings.tax.map_or(0.0, |_| returns.to_f64() + on_trade[0] - on_trade[1]);
        let manual =
            self.before_scenario.manual_lines.iter().filter(|(_, day)| self.horizon.day(*day).is_some());
        let steps = [
            ("EBITDA, at the forecast’s sales", ebitda),
            ("Change in receivables", paid(Side::Receivable) - invoiced(Side::Receivable)),
            ("Change in payables", paid(Side::Payable) + invoiced(Side::Payable)),
            ("Timing of payroll, sales tax and other routine payments", timing),
            ("Interest and loan repayments", debt + flow::total(&inputs.interest).to_f64()),
            ("Income tax", income_tax),
            (
                "Capital spending and one-time items",
                once + manual.map(|(line, _)| line.amount.to_f64()).sum::<f64>(),
            ),
        ];
        let step = |(label, amount): (&str, f64)| BridgeStep {
            label: label.to_owned(),
            amount: books.currency().round_f64(amount.round()),
        };
        let mut steps: Vec<_> = steps.into_iter().map(step).collect();
        let rest = net - steps.iter().map(|it| it.amount).sum();
        let label = match evidence.checked_against {
            Some(CheckedAgainst::Bank) => "Inventory, and other differences between the bank and the books",
            Some(CheckedAgainst::ProfitAndLoss | CheckedAgainst::User) | None => {
                "Inventory, and other differences from the books"
            }
        };
        steps.push(BridgeStep { label: label.to_owned(), amount: rest });
        Some((steps, rest))
    }
}
