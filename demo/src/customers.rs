//! Customers and their invoices. A customer's rank is its place by size, from zero.

use crate::company::SALES;
use crate::dice::{self, Dice, Part};
use crate::names::Names;
use crate::timeline::Timeline;
use crate::trade::Habit::{self, Late, Worsening};
use crate::trade::{Document, Party, Terms, Trade, dollars};

const CUSTOMERS: usize = 320;
const INVOICES_A_YEAR: f64 = 6_000.0;

/// The days of credit and the habits of the largest customers.
const LARGEST: [(i32, Habit); 12] = [
    (60, Late(3)),
    (45, Worsening),
    (90, Late(2)),
    (30, Late(1)),
    (30, Late(36)),
    (75, Late(4)),
    (30, Late(5)),
    (45, Late(29)),
    (60, Late(0)),
    (30, Late(-2)),
    (30, Late(44)),
    (90, Late(6)),
];

// The ranks of the customers with an invoice in each state.
const DISPUTED: [usize; 4] = [3, 6, 14, 27];
const PROMISED: [usize; 3] = [4, 7, 10];
const HALF_PAID: [usize; 3] = [1, 4, 10];
const LONG_UNPAID: [usize; 7] = [22, 41, 58, 77, 103, 140, 188];
const CREDITED: [usize; 5] = [0, 5, 9, 16, 31];

const TRADES: [&str; 16] = [
    "Water Systems",
    "Irrigation",
    "Process Equipment",
    "Industrial Supply",
    "Mechanical",
    "Chemical",
    "Pump Service",
    "Marine",
    "Energy Services",
    "Foods",
    "Paper Mills",
    "Mining",
    "Filtration",
    "Fire Protection",
    "Utilities",
    "Distribution",
];

pub fn sales(timeline: &Timeline, names: &mut Names) -> Trade {
    let mut dice = Dice::new(Part::Customers);
    let customers = dice::pareto(SALES, CUSTOMERS).into_iter().enumerate().map(|(rank, monthly)| {
        let (days, habit) = LARGEST.get(rank).copied().unwrap_or_else(|| ordinary(&mut dice));
        Party { name: names.company(&TRADES), monthly, terms: Terms::Net(days), habit, critical: false }
    });
    let customers = customers.collect();
    let mut sales = Trade::new(timeline, &mut dice, customers, INVOICES_A_YEAR, Timeline::activity);
    for (number, invoice) in (40_001..).zip(&mut sales.documents) {
        invoice.number = format!("INV-{number}");
    }
    for (number, order) in (28_301..).zip(&mut sales.orders) {
        order.number = format!("SO-{number}");
    }
    plant_arrears(timeline, &mut dice, &mut sales);
    plant_credit_notes(timeline, &mut dice, &mut sales);
    sales
}

fn ordinary(dice: &mut Dice) -> (i32, Habit) {
    let days = dice.pick(&[30, 30, 30, 30, 30, 45, 45, 45, 60, 60]);
    let late = if dice.chance(0.08) { dice.roll(25..=50) } else { dice.roll(-2..=15) };
    (days, Late(late))
}

fn plant_arrears(timeline: &Timeline, dice: &mut Dice, sales: &mut Trade) {
    let Timeline { as_of, calendar, .. } = timeline;
    let overdue = |invoice: &Document| *as_of - invoice.due;
    for rank in DISPUTED {
        if let Some(invoice) = sales.largest(rank, |invoice| (25..=85).contains(&overdue(invoice))) {
            (invoice.paid_on, invoice.disputed) = (None, true);
        }
    }
    for rank in LONG_UNPAID {
        if let Some(invoice) = sales.largest(rank, |invoice| (95..=200).contains(&overdue(invoice))) {
            invoice.paid_on = None;
        }
    }
    let is_chased = |invoice: &Document| {
        invoice.paid_on.is_none() && invoice.promised_on.is_none() && overdue(invoice) > 10
    };
    for rank in PROMISED {
        if let Some(invoice) = sales.largest(rank, is_chased) {
            invoice.promised_on = Some(calendar.on_or_after(*as_of + dice.roll(5..=20)));
        }
    }
    let was_late = |invoice: &Document| invoice.paid_on.is_some_and(|paid_on| paid_on - invoice.due > 20);
    for rank in HALF_PAID {
        for fits in [&is_chased as &dyn Fn(&Document) -> bool, &was_late] {
            if let Some(invoice) = sales.largest(rank, fits) {
                invoice.pay_half(calendar.on_or_after(invoice.due + 5));
            }
        }
    }
}

/// Recent ones, not yet set against an invoice.
fn plant_credit_notes(timeline: &Timeline, dice: &mut Dice, sales: &mut Trade) {
    for (number, rank) in (1_187..).zip(CREDITED) {
        let issued = timeline.calendar.on_or_before(timeline.as_of - dice.roll(2..=28));
        let amount = dollars(-sales.parties[rank].monthly * dice.between(0.01, 0.04));
        sales
            .add(Document { number: format!("CN-{number}"), ..Document::open(rank, issued, issued, amount) });
    }
}
