//! The profit and loss's costs, line by line over its last twelve months.

use std::collections::BTreeMap;

use wco_ledger::{Books, Category, Date, Month, Origin, ProfitSection};

use crate::bank::vocabulary;

const MONTHS: usize = 12;
const RECENT_MONTHS: usize = 3;
/// A profit and loss that ends longer ago than this says too little of today's costs.
const STALE_DAYS: i32 = 400;

#[derive(Clone, Debug)]
pub(crate) struct Expenses {
    /// In order.
    pub months: Vec<Month>,
    pub revenue: Vec<f64>,
    pub lines: Vec<Expense>,
}

#[derive(Clone, Debug)]
pub(crate) struct Expense {
    pub name: String,
    pub section: ProfitSection,
    pub nature: Nature,
    /// For each month. A cost is positive.
    pub amounts: Vec<f64>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nature {
    /// Such as depreciation.
    NotCash,
    Payroll,
    Interest,
    IncomeTax,
    /// The rest of the cost of sales.
    Materials,
    Overhead,
}

impl Expenses {
    /// From the months that had ended by `today`. None unless it has costs below gross profit.
    pub fn of(books: &Books, today: Date) -> Option<Expenses> {
        let ended = &books.profit_and_loss
            [..books.profit_and_loss.partition_point(|it| it.month.last_day() <= today)];
        let months = &ended[ended.len().saturating_sub(MONTHS)..];
        months.last().filter(|it| today - it.month.last_day() <= STALE_DAYS)?;
        let mut places = BTreeMap::new();
        let mut lines = Vec::<Expense>::new();
        for (at, month) in months.iter().enumerate() {
            for line in month.lines.iter().filter(|it| !it.section.is_income()) {
                let key = (line.section == ProfitSection::CostOfSales, line.name.to_lowercase());
                let place = *places.entry(key).or_insert_with(|| {
                    let nature = nature(line);
                    let amounts = vec![0.0; months.len()];
                    lines.push(Expense {
                        name: line.name.clone(),
                        section: line.section,
                        nature,
                        amounts,
                        origin: line.origin,
                    });
                    lines.len() - 1
                });
                lines[place].amounts[at] += line.amount.to_f64();
            }
        }
        lines
            .iter()
            .find(|it| it.section == ProfitSection::OperatingExpenses && it.nature != Nature::NotCash)?;
        Some(Expenses {
            months: months.iter().map(|it| it.month).collect(),
            revenue: months.iter().map(|it| it.total(ProfitSection::Revenue).to_f64()).collect(),
            lines,
        })
    }

    /// With their places.
    pub fn in_cash(&self) -> impl Iterator<Item = (usize, &Expense)> + Clone {
        self.lines.iter().enumerate().filter(|(_, it)| it.nature != Nature::NotCash)
    }

    pub fn monthly_revenue(&self) -> f64 {
        recent_mean(&self.revenue)
    }

    /// The lines that pass `is_wanted`, as a share of revenue over all the months.
    pub fn share_of_revenue(&self, is_wanted: impl Fn(&Expense) -> bool) -> Option<f64> {
        let costs: f64 = self.lines.iter().filter(|it| is_wanted(it)).flat_map(|it| &it.amounts).sum();
        Some(self.revenue.iter().sum::<f64>()).filter(|it| *it > 0.0).map(|revenue| costs / revenue)
    }
}

fn nature(line: &wco_ledger::ProfitLine) -> Nature {
    let is_payroll = |text: &String| Category::of(vocabulary::category(text)) == Category::Payroll;
    let is_on_income = Category::of(vocabulary::category(&line.name)) == Category::Tax
        && (line.section == ProfitSection::OtherExpenses || line.name.to_lowercase().contains("income"));
    match line.section {
        _ if vocabulary::is_not_cash(&line.name) => Nature::NotCash,
        ProfitSection::IncomeTax => Nature::IncomeTax,
        _ if is_payroll(&line.name) || line.headings.last().is_some_and(is_payroll) => Nature::Payroll,
        _ if is_on_income => Nature::IncomeTax,
        _ if vocabulary::is_interest(&line.name) => Nature::Interest,
        ProfitSection::CostOfSales => Nature::Materials,
        ProfitSection::OperatingExpenses
        | ProfitSection::OtherExpenses
        | ProfitSection::Revenue
        | ProfitSection::OtherIncome => Nature::Overhead,
    }
}

fn recent_mean(amounts: &[f64]) -> f64 {
    let recent = &amounts[amounts.len().saturating_sub(RECENT_MONTHS)..];
    recent.iter().sum::<f64>() / recent.len().max(1) as f64
}

impl Expense {
    /// It is booked in most months, and not only when it is paid.
    pub fn is_regular(&self) -> bool {
        let since_it_began = self.amounts.iter().skip_while(|it| **it == 0.0);
        let booked = since_it_began.clone().filter(|it| **it != 0.0).count();
        booked * 4 >= since_it_began.count() * 3 && booked >= self.amounts.len().min(2)
    }

    pub fn mean(&self) -> f64 {
        self.amounts.iter().sum::<f64>() / self.amounts.len().max(1) as f64
    }

    /// What to expect of a month: the last three months' mean if it is regular, and else that of all.
    pub fn monthly(&self) -> f64 {
        if self.is_regular() { recent_mean(&self.amounts) } else { self.mean() }
    }

    pub fn category(&self) -> Option<&'static str> {
        match self.nature {
            Nature::Payroll => Some(Category::Payroll.text()),
            Nature::Interest => Some(Category::DebtService.text()),
            Nature::IncomeTax => Some(Category::Tax.text()),
            Nature::NotCash | Nature::Materials | Nature::Overhead => {
                vocabulary::category(&self.name).filter(|it| Category::of(Some(it)) == Category::Other)
            }
        }
    }

    /// Whether it may come through the payables ledger.
    pub fn may_be_billed(&self) -> bool {
        matches!(self.nature, Nature::Materials | Nature::Overhead)
    }
}
