//! Small seeded companies, each with one planted trouble or none, on which an adviser can be scored.

use std::fmt::Write;

use wco_ledger::{Date, SourceFile};

use crate::dice::{Dice, Part};
use crate::timeline::Timeline;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    SlidingCustomer,
    MissingPayroll,
    PaymentClash,
    SeasonalExcess,
    OneLargeCustomer,
}

pub struct Troubled {
    pub name: &'static str,
    pub trouble: Option<Trouble>,
    /// The customer, cost, payment, item or step that the trouble is about.
    pub about: &'static str,
    pub files: Vec<SourceFile>,
    /// Payments that will be made though no file shows them, in whole dollars.
    pub hidden: Vec<(Date, f64)>,
}

const CUSTOMERS: [&str; 6] = [
    "Ashgrove Works",
    "Brightwell Marine",
    "Coldbeck Mills",
    "Dunmarrow Plant",
    "Eastholm Rail",
    "Fenwick Dairy",
];
const PAYROLL: f64 = 60_000.0;

pub fn troubled() -> Vec<Troubled> {
    use Trouble::*;
    let mut dice = Dice::new(Part::Troubled);
    let all = [
        ("sliding-customer", Some(SlidingCustomer), CUSTOMERS[1]),
        ("missing-payroll", Some(MissingPayroll), "payroll"),
        ("sound-1", None, ""),
        ("payment-clash", Some(PaymentClash), "New press"),
        ("seasonal-excess", Some(SeasonalExcess), "HEATER"),
        ("one-large-customer", Some(OneLargeCustomer), "shorten_terms"),
        ("sound-2", None, ""),
    ];
    all.map(|(name, trouble, about)| company(name, trouble, about, &mut dice)).into()
}

fn company(name: &'static str, trouble: Option<Trouble>, about: &'static str, dice: &mut Dice) -> Troubled {
    let today = Timeline::new().as_of;
    let has = |own| trouble == Some(own);
    let mut schedule = format!(
        "name,amount,date,category,repeat\nRent,-15000,{},rent,monthly\nSales tax,-9000,{},tax,monthly\nTerm loan,-6000,{},debt,monthly\n",
        today + 2,
        today + 20,
        today + 15
    );
    let paydays = (0..7).map(|at| (today + 9 + 14 * at, PAYROLL));
    if !has(Trouble::MissingPayroll) {
        writeln!(schedule, "Wages,-{PAYROLL},{},payroll,fortnightly", today + 9).ok();
    }
    if has(Trouble::PaymentClash) {
        writeln!(schedule, "New press,-260000,{},capex,", today + 36).ok();
    }
    let months: String =
        (1..=3).map(|ago| format!("{},390000,200000,200000\n", (today + 1).month() + -ago)).collect();
    let settings = format!(
        "name = '{name}'\ncurrency = 'USD'\nas_of = {today}\nminimum_cash = 100000\nschedule_is_complete = true\n"
    );
    let [inventory, usage] = stock(today, has(Trouble::SeasonalExcess), dice);
    let files = [
        ("company.toml", settings),
        ("accounts.csv", format!("account,balance\nMain,{}\n", 1_000 * dice.roll(240..=260))),
        ("financials.csv", format!("month,revenue,cogs,purchases\n{months}")),
        ("schedule.csv", schedule),
        ("receivables.csv", invoices(today, trouble, dice)),
        ("payables.csv", bills(today, dice)),
        ("inventory.csv", inventory),
        ("usage.csv", usage),
    ];
    let files =
        files.map(|(name, text)| SourceFile { name: name.to_owned(), bytes: text.into_bytes() }).into();
    Troubled {
        name,
        trouble,
        about,
        files,
        hidden: paydays.filter(|_| has(Trouble::MissingPayroll)).collect(),
    }
}

fn row(text: &mut String, party: &str, issued: Date, [terms, late]: [i32; 2], amount: f64, today: Date) {
    let paid =
        Some(issued + terms + late).filter(|&it| it <= today).map(|it| it.to_string()).unwrap_or_default();
    let number = text.lines().count();
    writeln!(text, "{number},{party},{issued},{},{amount:.0},{paid}", issued + terms).ok();
}

fn invoices(today: Date, trouble: Option<Trouble>, dice: &mut Dice) -> String {
    let mut text = "invoice,customer,issued,due,amount,paid_on\n".to_owned();
    for (week, (at, customer)) in (0..44).flat_map(|week| (0..).zip(CUSTOMERS).map(move |it| (week, it))) {
        let is_large = trouble == Some(Trouble::OneLargeCustomer) && at == 3;
        let slide = if trouble == Some(Trouble::SlidingCustomer) && at == 1 {
            (26 - week).clamp(0, 22) * 2
        } else {
            0
        };
        let share = if is_large {
            3.5
        } else if trouble == Some(Trouble::OneLargeCustomer) {
            0.5
        } else {
            1.0
        };
        row(
            &mut text,
            customer,
            today - 7 * week - at,
            [60, dice.roll(-2..=2) + slide],
            15_000.0 * share * dice.between(0.85, 1.15),
            today,
        );
    }
    text
}

fn bills(today: Date, dice: &mut Dice) -> String {
    let mut text = "invoice,supplier,issued,due,amount,paid_on\n".to_owned();
    let suppliers = ["Garside Steel", "Holloway Castings", "Inchley Motors", "Jessop Seals"];
    for (week, (at, supplier)) in (0..44).flat_map(|week| (0..).zip(suppliers).map(move |it| (week, it))) {
        row(&mut text, supplier, today - 7 * week - at, [30, 0], 11_500.0 * dice.between(0.85, 1.15), today);
    }
    text
}

/// A year of usage is too short for wco to learn a season from.
fn stock(today: Date, is_seasonal: bool, dice: &mut Dice) -> [String; 2] {
    let (mut items, mut usage) =
        ("sku,on_hand,unit_cost,lead_time_days\n".to_owned(), "sku,date,quantity\n".to_owned());
    for sku in ["HEATER", "VALVE", "SHAFT", "SEAL"] {
        let has_season = is_seasonal && sku == "HEATER";
        writeln!(items, "{sku},{},50,30", if has_season { 6_000 } else { 1_500 }).ok();
        for ago in 1..=12 {
            let usual = match (has_season, ago) {
                (true, 9..) => 1_500.0,
                (true, _) => 300.0,
                (false, _) => 900.0,
            };
            writeln!(
                usage,
                "{sku},{},{:.0}",
                ((today + 1).month() + -ago).last_day(),
                usual * dice.between(0.9, 1.1)
            )
            .ok();
        }
    }
    [items, usage]
}
