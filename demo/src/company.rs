//! The company's size, settings, bank accounts and schedule. Amounts are in dollars.

use wco_ledger::{Date, SourceFile};

use crate::NAME;
use crate::table::csv;

/// Across the unrestricted accounts.
pub const OPENING_CASH: i64 = 1_539_250;
/// The same a week earlier, two weeks earlier, and so on.
pub const EARLIER_CASH: [i64; 5] = [1_857_230, 1_491_210, 1_629_070, 1_091_970, 1_587_050];
pub const MINIMUM_CASH: i64 = 1_000_000;

// The two lumps that cause the squeeze. Both fall in week 7.
const MACHINE_INSTALMENT: i64 = 1_060_000;
const TAX_PAYMENT: i64 = 535_000;

// A month's business at the books' date, before the season's effect.
pub const SALES: f64 = 5_180_000.0;
pub const MATERIALS: f64 = 2_900_000.0;
pub const SERVICES: f64 = 380_000.0;

/// The share of services that the plant uses, and so is part of the cost of goods sold.
pub const PLANT_SHARE_OF_SERVICES: f64 = 0.5;

// Plant wages are paid every fortnight, and salaries twice a month.
const PLANT_WAGES: i64 = 291_400;
const SALARIES: i64 = 284_900;
pub const MONTHLY_PLANT_WAGES: f64 = PLANT_WAGES as f64 * 26.0 / 12.0;

const PAYROLL_ACCOUNT: i64 = 62_400;
const RESERVE_ACCOUNT: i64 = 400_000;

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
interest_scheduled = true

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

pub fn accounts(weeks_ago: usize) -> SourceFile {
    let cash = weeks_ago.checked_sub(1).and_then(|at| EARLIER_CASH.get(at)).unwrap_or(&OPENING_CASH);
    let accounts = [
        ("Operating", "Ostrevale Bank", cash - PAYROLL_ACCOUNT - RESERVE_ACCOUNT, false),
        ("Payroll", "Ostrevale Bank", PAYROLL_ACCOUNT, false),
        ("Money market", "Ostrevale Bank", RESERVE_ACCOUNT, false),
        ("Letter of credit collateral", "Yarrowfen Trust", 150_000, true),
    ];
    let rows = accounts.into_iter().zip(1..).map(|((name, bank, balance, restricted), number)| {
        format!("{name},{bank},{balance},{restricted},00010000{number}")
    });
    csv("accounts.csv", "account,bank,balance,restricted,iban", rows)
}

/// For earlier books, what repeats starts a quarter sooner, on the same days.
pub fn schedule(is_earlier: bool) -> SourceFile {
    let payments = [
        ("Plant wages", PLANT_WAGES, "2026-10-09", "payroll", "fortnightly"),
        ("Salaries", SALARIES, "2026-10-15", "payroll", "semimonthly"),
        ("Health plan", 118_300, "2026-10-01", "benefits", "monthly"),
        ("Plant and warehouse rent", 94_500, "2026-10-01", "rent", "monthly"),
        ("Equipment leases", 47_650, "2026-10-01", "rent", "monthly"),
        ("Retirement plan contributions", 41_800, "2026-10-03", "benefits", "monthly"),
        ("Property and liability insurance", 96_800, "2026-10-20", "insurance", "quarterly"),
        ("Term loan principal and interest", 71_250, "2026-10-15", "debt", "monthly"),
        ("Revolver interest", 37_100, "2026-10-01", "debt", "monthly"),
        ("State franchise and use tax", 28_400, "2026-10-20", "tax", "quarterly"),
        ("Machining line instalment", MACHINE_INSTALMENT, "2026-11-12", "capex", ""),
        ("Income tax for the year to July", TAX_PAYMENT, "2026-11-16", "tax", ""),
    ];
    let rows = payments.map(|(name, amount, date, category, repeat)| {
        let date = match repeat {
            "fortnightly" if is_earlier => "2026-07-17".to_owned(),
            _ if is_earlier => date.replace("-10-", "-07-"),
            _ => date.to_owned(),
        };
        let account = if category == "payroll" { "Payroll" } else { "" };
        format!("{name},-{amount},{date},{category},{repeat},{account}")
    });
    csv("schedule.csv", "name,amount,date,category,repeat,account", rows)
}
