//! Suppliers and their bills. Those of materials come first, the largest at rank zero.

use crate::catalog::{FAMILIES, Family, SERVICE_TRADES};
use crate::company::{MATERIALS, SERVICES};
use crate::dice::{self, Dice, Part};
use crate::names::Names;
use crate::timeline::Timeline;
use crate::trade::Habit::Late;
use crate::trade::Terms::{self, Discount, Net};
use crate::trade::{Document, Party, Trade};

const MATERIAL_SUPPLIERS: usize = 150;
const SERVICE_SUPPLIERS: usize = 70;
const BILLS_A_YEAR: f64 = 3_500.0;

/// The terms of the largest suppliers, and how many days after the due date they are paid.
const LARGEST: [(Terms, i32); 14] = [
    (Net(60), 1),
    (Net(60), 0),
    (Net(60), -26),
    (Net(60), -22),
    (Net(60), 1),
    (Discount(2), 2),
    (Net(60), -24),
    (Discount(1), 1),
    (Net(60), -20),
    (Net(30), 1),
    (Net(15), 1),
    (Discount(2), 2),
    (Net(45), -24),
    (Net(30), 0),
];

/// The ranks of those that the plant could not soon replace.
const CRITICAL: [usize; 6] = [0, 1, 4, 9, 16, 20];
/// The ranks of those with a bill entered twice, and what was added to its number.
const DUPLICATED: [(usize, &str); 3] = [(3, "A"), (8, "-1"), (9, "R")];
/// The ranks of those that were paid half of a bill in advance.
const HALF_PAID: [usize; 2] = [0, 4];

/// What the supplier of this rank sells; none for a service.
pub fn family(rank: usize) -> Option<&'static Family> {
    (rank < MATERIAL_SUPPLIERS).then(|| &FAMILIES[rank % FAMILIES.len()])
}

pub fn suppliers(names: &mut Names) -> Vec<Party> {
    let mut dice = Dice::new(Part::Suppliers);
    let spend = [dice::pareto(MATERIALS, MATERIAL_SUPPLIERS), dice::pareto(SERVICES, SERVICE_SUPPLIERS)];
    let supplier = |(rank, monthly)| {
        let (terms, late) = LARGEST.get(rank).copied().unwrap_or_else(|| ordinary(&mut dice));
        let name = names.company(family(rank).map_or(&SERVICE_TRADES, |family| family.trades));
        Party { name, monthly, terms, habit: Late(late), critical: CRITICAL.contains(&rank) }
    };
    spend.into_iter().flatten().enumerate().map(supplier).collect()
}

fn ordinary(dice: &mut Dice) -> (Terms, i32) {
    let terms = if dice.chance(0.08) {
        Discount(dice.pick(&[1, 2, 2]))
    } else {
        Net(dice.pick(&[15, 30, 30, 30, 30, 45, 45, 45, 60, 60]))
    };
    let is_early = matches!(terms, Net(30..)) && dice.chance(0.15);
    (terms, if is_early { dice.roll(-20..=-12) } else { dice.roll(0..=3) })
}

pub fn purchases(timeline: &Timeline, suppliers: &[Party]) -> Trade {
    let mut dice = Dice::new(Part::Bills);
    let mut purchases = Trade::new(timeline, &mut dice, suppliers.to_vec(), BILLS_A_YEAR, Timeline::buying);
    // Each supplier numbers its own bills, with gaps for its other customers.
    let mut series: Vec<_> = suppliers
        .iter()
        .map(|_| (dice.pick(&["", "", "IN", "S-", "B"]), dice.roll(10_000..=800_000)))
        .collect();
    for bill in &mut purchases.documents {
        let (prefix, number) = &mut series[bill.party];
        *number += dice.roll(11..=140);
        bill.number = format!("{prefix}{number}");
    }
    for (number, order) in (17_601..).zip(&mut purchases.orders) {
        order.number = format!("PO-{number}");
    }
    plant_oddities(timeline, &mut purchases);
    purchases
}

fn plant_oddities(timeline: &Timeline, purchases: &mut Trade) {
    let is_recent =
        |bill: &Document| bill.paid_on.is_none() && (7..=24).contains(&(timeline.as_of - bill.issued));
    let soon_after = |bill: &Document| timeline.calendar.on_or_after(bill.issued + 2);
    for (rank, suffix) in DUPLICATED {
        if let Some(bill) = purchases.largest(rank, is_recent).cloned() {
            let (number, issued) = (format!("{}{suffix}", bill.number), soon_after(&bill));
            purchases.add(Document { number, issued, due: issued + (bill.due - bill.issued), ..bill });
        }
    }
    for rank in HALF_PAID {
        if let Some(bill) = purchases.largest(rank, is_recent) {
            bill.pay_half(soon_after(bill));
        }
    }
}
