//! Monthly figures: the profit and loss as the ledgers add up, and a plan.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{Currency, Date, Money, Month, SourceFile};

use crate::company::{MATERIALS, PLANT_SHARE_OF_SERVICES, SALES, SERVICES, TAX_PAYMENT};
use crate::routine::{MONTHLY_PLANT_WAGES, routines};
use crate::stock::Item;
use crate::suppliers::family;
use crate::table::csv;
use crate::timeline::Timeline;
use crate::trade::{Document, Trade, dollars};

const PLAN_MONTHS: i32 = 6;
const MONTHLY_DEPRECIATION: f64 = 148_000.0;

type Monthly = BTreeMap<Month, Money>;

pub struct Financials<'a> {
    timeline: &'a Timeline,
    revenue: Monthly,
    bought: Monthly,
    /// Each account with its months.
    cost_of_sales: Vec<(&'static str, Monthly)>,
    expenses: Vec<(&'static str, Monthly)>,
    other_expenses: Vec<(&'static str, Monthly)>,
}

impl<'a> Financials<'a> {
    /// Cost of goods sold = materials used + plant wages + the plant's share of services.
    pub fn new(timeline: &'a Timeline, sales: &Trade, purchases: &Trade, stock: &[Item]) -> Financials<'a> {
        let dated = |document: &Document| (document.issued, document.amount);
        let services =
            by_month(purchases.documents.iter().filter(|bill| family(bill.party).is_none()).map(dated));
        let used = by_month(stock.iter().flat_map(|item| {
            let cost = |quantity| Currency::USD.round(item.unit_cost * Decimal::from(quantity));
            item.usage.iter().map(move |&(date, quantity)| (date, cost(quantity)))
        }));
        let each_month = |amount: &dyn Fn(Month) -> f64| -> Monthly {
            timeline.past_months().map(|month| (month, dollars(amount(month)))).collect()
        };
        let of_services = |share: f64| each_month(&|month| services[&month].to_f64() * share);
        let routine = routines().into_iter().map(|it| {
            let (account, share) = it.expense;
            (account, each_month(&|month| it.size(timeline, month.first_day()) * it.times_a_month() * share))
        });
        let (mut other_expenses, mut expenses): (Vec<_>, Vec<_>) =
            routine.partition(|it| it.0.ends_with("interest"));
        let wages = expenses.remove(0);
        expenses.push(("Freight and services", of_services(1.0 - PLANT_SHARE_OF_SERVICES)));
        expenses.push(("Depreciation", each_month(&|_| MONTHLY_DEPRECIATION)));
        other_expenses
            .push(("Income tax", each_month(&|month| TAX_PAYMENT as f64 / 12.0 * timeline.size(month))));
        Financials {
            timeline,
            revenue: by_month(sales.documents.iter().map(dated)),
            bought: by_month(purchases.documents.iter().map(dated)),
            cost_of_sales: vec![
                ("Materials", used),
                wages,
                ("Plant services", of_services(PLANT_SHARE_OF_SERVICES)),
            ],
            expenses,
            other_expenses,
        }
    }

    /// With what the profit and loss lacks: each month's purchases, and the plan.
    pub fn table(&self) -> SourceFile {
        let timeline = self.timeline;
        let actual = timeline.past_months().map(|month| {
            let cogs = total(&self.cost_of_sales, month);
            format!("{month},actual,{},{cogs},{}", self.revenue[&month], self.bought[&month])
        });
        let plan = (1..=PLAN_MONTHS).map(|later| {
            let month = timeline.as_of.month() + later;
            let (selling, buying) = (timeline.activity(month), timeline.buying(month));
            let making =
                MONTHLY_PLANT_WAGES * timeline.size(month) + SERVICES * buying * PLANT_SHARE_OF_SERVICES;
            let [revenue, cogs, bought] =
                [SALES * selling, MATERIALS * selling + making, (MATERIALS + SERVICES) * buying]
                    .map(|amount| dollars((amount / 10_000.0).round() * 10_000.0));
            format!("{month},plan,{revenue},{cogs},{bought}")
        });
        csv("financials.csv", "month,kind,revenue,cogs,purchases", actual.chain(plan))
    }

    /// As an accounting system prints it, with a column for each month.
    pub fn profit_and_loss(&self) -> SourceFile {
        let row = |label: &str, cell: &dyn Fn(Month) -> String| {
            let cells: Vec<_> = self.timeline.past_months().map(cell).collect();
            format!("{label},{}", cells.join(","))
        };
        let mut rows = vec![row("", &|month| month.to_string())];
        let sales = [("Sales", self.revenue.clone())];
        let sections = [
            ("Income", &sales[..], None),
            ("Cost of Goods Sold", &self.cost_of_sales, Some("Gross Profit")),
            ("Expenses", &self.expenses, Some("Net Operating Income")),
            ("Other Expenses", &self.other_expenses, Some("Net Income")),
        ];
        for (at, (heading, accounts, profit)) in sections.iter().enumerate() {
            rows.push((*heading).to_owned());
            rows.extend(accounts.iter().map(|(name, months)| row(name, &|month| months[&month].to_string())));
            rows.push(row(&format!("Total {heading}"), &|month| total(accounts, month).to_string()));
            let costs = |month| sections[1..=at].iter().map(|it| total(it.1, month)).sum::<Money>();
            rows.extend(
                profit.map(|label| row(label, &|month| (self.revenue[&month] - costs(month)).to_string())),
            );
        }
        csv("profit-and-loss.csv", "Profit and Loss by Month", rows)
    }
}

fn total(accounts: &[(&str, Monthly)], month: Month) -> Money {
    accounts.iter().map(|(_, months)| months[&month]).sum()
}

fn by_month(amounts: impl Iterator<Item = (Date, Money)>) -> Monthly {
    let mut totals = BTreeMap::new();
    for (date, amount) in amounts {
        *totals.entry(date.month()).or_default() += amount;
    }
    totals
}
