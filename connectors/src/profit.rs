//! A system's profit and loss, line by line, and the file in which the books read it.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{Month, ProfitSection, words};

const HEADINGS: [(ProfitSection, &str); 6] = [
    (ProfitSection::Revenue, "Income"),
    (ProfitSection::CostOfSales, "Cost of Sales"),
    (ProfitSection::OperatingExpenses, "Operating Expenses"),
    (ProfitSection::OtherIncome, "Other Income"),
    (ProfitSection::OtherExpenses, "Other Expenses"),
    (ProfitSection::IncomeTax, "Income Tax"),
];

/// Of one month.
#[derive(Default)]
pub(crate) struct Profit {
    pub lines: Vec<Line>,
    /// As the system states it, where its sections are known only by their names.
    pub net: Option<Decimal>,
}

pub(crate) struct Line {
    pub section: ProfitSection,
    pub name: String,
    /// Income and costs are both positive.
    pub amount: Decimal,
}

impl Profit {
    pub fn add(&mut self, section: ProfitSection, name: &str, amount: Decimal) {
        self.lines.extend((!amount.is_zero()).then(|| Line { section, name: name.to_owned(), amount }));
    }

    pub fn total(&self, section: ProfitSection) -> Decimal {
        self.lines.iter().filter(|it| it.section == section).map(|it| it.amount).sum()
    }

    fn net(&self) -> Decimal {
        let signed = |it: &Line| if it.section.is_income() { it.amount } else { -it.amount };
        self.net.unwrap_or_else(|| self.lines.iter().map(signed).sum())
    }
}

/// With a column for each month, as a person would export it.
pub(crate) fn file(months: &[(Month, Profit)]) -> String {
    let header: String = months.iter().map(|(month, _)| format!(",{month}")).collect();
    let mut text = format!("\u{feff}Profit and Loss\nAccount{header}\n");
    for (section, heading) in HEADINGS {
        let mut accounts = BTreeMap::new();
        for (at, (_, profit)) in months.iter().enumerate() {
            for line in profit.lines.iter().filter(|it| it.section == section) {
                accounts.entry(&line.name).or_insert_with(|| vec![Decimal::ZERO; months.len()])[at] +=
                    line.amount;
            }
        }
        // The file is known by its total of revenue.
        if accounts.is_empty() && section != ProfitSection::Revenue {
            continue;
        }
        text += &row(heading, []);
        text.extend(accounts.into_iter().map(|(name, amounts)| row(name, amounts)));
        text += &row(&format!("Total {heading}"), months.iter().map(|(_, it)| it.total(section)));
    }
    text + &row("Net Income", months.iter().map(|(_, it)| it.net()))
}

fn row(label: &str, amounts: impl IntoIterator<Item = Decimal>) -> String {
    // Three decimals could be read as thousands.
    let cell =
        |it: Decimal| if it.normalize().scale() > 2 { format!(",{it:.4}") } else { format!(",{it:.2}") };
    let label = words::cell(&label.replace(char::is_control, " ")).replace('"', "\"\"");
    format!("\"{label}\"{}\n", amounts.into_iter().map(cell).collect::<String>())
}
