//! The company's size, settings, bank accounts and schedule. Amounts are in dollars.

use wco_ledger::{Date, Money, SourceFile};

use crate::NAME;
use crate::table::csv;

pub const MINIMUM_CASH: i64 = 1_000_000;

// The two lumps that cause the squeeze. Both fall in week 7.
const MACHINE_INSTALMENT: i64 = 1_060_000;
pub const TAX_PAYMENT: i64 = 535_000;
pub const LAST_TAX_PAYMENT: f64 = 497_600.0;

// A month's business at the books' date, before the season's effect.
pub const SALES: f64 = 5_180_000.0;
pub const MATERIALS: f64 = 2_900_000.0;
pub const SERVICES: f64 = 380_000.0;

/// The share of services that the plant uses, and so is part of the cost of goods sold.
pub const PLANT_SHARE_OF_SERVICES: f64 = 0.5;

pub struct Account {
    name: &'static str,
    bank: &'static str,
    pub number: &'static str,
    /// At the books' date.
    pub balance: f64,
    is_restricted: bool,
}

pub const ACCOUNTS: [Account; 4] = [
    Account {
        name: "Operating",
        bank: BANK,
        number: "000100001",
        balance: 1_076_850.0,
        is_restricted: false,
    },
    Account { name: "Payroll", bank: BANK, number: "000100002", balance: 62_400.0, is_restricted: false },
    Account {
        name: "Money market",
        bank: BANK,
        number: "000100003",
        balance: 400_000.0,
        is_restricted: false,
    },
    Account {
        name: "Letter of credit collateral",
        bank: "Yarrowfen Trust",
        number: "000100004",
        balance: 150_000.0,
        is_restricted: true,
    },
];
const BANK: &str = "Ostrevale Bank";

pub fn settings(as_of: Date) -> SourceFile {
    let text = format!(
        "# A fictional company. Its customers, suppliers and figures are invented.
name = \"{NAME}\"
currency = \"USD\"
objective = \"Pay for the new machining line and stay above minimum cash, without borrowing more\"
as_of = {as_of}
sector = \"machinery\"
minimum_cash = {MINIMUM_CASH}
cost_of_capital = 0.09

[facility]
limit = 6000000
drawn = 5750000
receivables_advance = 0.85
inventory_advance = 0.50
ineligible_after_days = 90
cross_age = 0.25
concentration = 0.20
interest_rate = 0.0775

[covenants]
minimum_liquidity = 750000
maximum_leverage = 3.0
minimum_fixed_charge_cover = 1.25
ebitda = 5400000
other_debt = 3100000
fixed_charges = 1870000
deductions = 2650000
"
    );
    SourceFile { name: "company.toml".into(), bytes: text.into_bytes() }
}

pub fn accounts(balances: [Money; ACCOUNTS.len()]) -> SourceFile {
    let rows =
        ACCOUNTS.iter().zip(balances).map(|(Account { name, bank, number, is_restricted, .. }, balance)| {
            format!("{name},{bank},{balance},{is_restricted},{number}")
        });
    csv("accounts.csv", "account,bank,balance,restricted,iban", rows)
}

/// What no file shows: a payment that is new, and one whose amount the accountants have just given.
pub fn schedule() -> SourceFile {
    let rows = [
        format!("Machining line instalment,-{MACHINE_INSTALMENT},2026-11-12,capex"),
        format!("Income tax for the year to July,-{TAX_PAYMENT},2026-11-16,tax"),
    ];
    csv("schedule.csv", "name,amount,date,category", rows)
}
