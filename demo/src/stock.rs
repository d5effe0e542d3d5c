//! Stock items and their usage, which follows what is bought from each supplier.

use wco_ledger::{Date, Money};

use crate::catalog::Family;
use crate::dice::{self, Dice, Part};
use crate::suppliers::family;
use crate::timeline::Timeline;
use crate::trade::{Party, dollars};

/// The rest of what is bought builds up as stock.
const USED_SHARE: f64 = 0.985;
/// The ranks of the suppliers whose main item is short.
const SHORT: [usize; 4] = [0, 1, 4, 9];
/// The ranks of those whose main item was overbought.
const OVERBOUGHT: [usize; 6] = [2, 5, 6, 11, 14, 19];
/// One supplier in this many also has a slow item, and another a dead one.
const IDLE_EVERY: usize = 7;

pub struct Item {
    pub sku: String,
    pub description: String,
    pub category: &'static str,
    pub supplier: String,
    pub on_hand: i64,
    pub unit_cost: Money,
    pub lead_time_days: i32,
    pub min_order: i64,
    /// A rule of thumb: the lead time's use, and three weeks more.
    pub reorder_point: i64,
    pub usage: Vec<(Date, i64)>,
}

#[derive(Clone, Copy)]
enum Health {
    Sound,
    Short,
    Excess,
    Slow,
    /// Not used for over a year.
    Dead,
}

pub fn stock(timeline: &Timeline, suppliers: &[Party]) -> Vec<Item> {
    let mut maker =
        Maker { timeline, dice: Dice::new(Part::Stock), days: working_days(timeline), serial: 1_000 };
    let mut items = Vec::new();
    for (rank, supplier) in suppliers.iter().enumerate() {
        let Some(family) = family(rank) else { continue };
        let weights = (1..=2 + 60 / (rank + 5)).map(|place| 1.0 / place as f64).collect();
        for (place, monthly) in dice::split(supplier.monthly * USED_SHARE, weights).into_iter().enumerate() {
            let health = match place {
                0 if SHORT.contains(&rank) => Health::Short,
                0 if OVERBOUGHT.contains(&rank) => Health::Excess,
                1.. if maker.dice.chance(0.07) => Health::Excess,
                _ => Health::Sound,
            };
            items.push(maker.item(family, supplier, monthly, health));
        }
        if let Some(&health) = [Health::Slow, Health::Dead].get(rank % IDLE_EVERY) {
            let monthly = maker.dice.between(300.0, 1_500.0);
            items.push(maker.item(family, supplier, monthly, health));
        }
    }
    items.sort_by(|a, b| a.sku.cmp(&b.sku));
    items
}

/// Each with the share of a usual month's work that is done on it.
fn working_days(timeline: &Timeline) -> Vec<(Date, f64)> {
    let mut days = Vec::new();
    for month in timeline.past_months() {
        let open =
            month.first_day().through(month.last_day()).filter(|&date| timeline.calendar.is_open(date));
        let share = timeline.activity(month) / open.clone().count() as f64;
        days.extend(open.map(|date| (date, share)));
    }
    days
}

struct Maker<'a> {
    timeline: &'a Timeline,
    dice: Dice,
    days: Vec<(Date, f64)>,
    serial: i32,
}

impl Maker<'_> {
    /// `monthly` is its usage in dollars.
    fn item(&mut self, family: &Family, supplier: &Party, monthly: f64, health: Health) -> Item {
        let dice = &mut self.dice;
        self.serial += dice.roll(1..=17);
        let unit_cost = dollars(dice.between(family.unit_cost.0, family.unit_cost.1));
        let demand = monthly / unit_cost.to_f64();
        let lead_time_days = dice.roll(family.lead_time_days.clone());
        let lead_months = f64::from(lead_time_days) / 30.0;
        let months_on_hand = match health {
            Health::Sound => lead_months + dice.between(0.7, 1.7),
            Health::Short => lead_months * dice.between(0.25, 0.5),
            Health::Excess => dice.between(6.0, 10.0),
            Health::Slow | Health::Dead => dice.between(14.0, 30.0),
        };
        let (part, variant) = (dice.pick(family.parts), dice.pick(family.variants));
        Item {
            sku: format!("{}-{}", family.code, self.serial),
            description: format!(
                "{part} {}{} {variant}",
                dice.pick(&["C", "H", "S", "V"]),
                10 * dice.roll(2..=40)
            ),
            category: family.category,
            supplier: supplier.name.clone(),
            on_hand: (demand * months_on_hand).ceil() as i64,
            unit_cost,
            lead_time_days,
            min_order: [500, 100, 50, 10, 5]
                .into_iter()
                .find(|&pack| pack as f64 <= demand / 2.0)
                .unwrap_or(1),
            reorder_point: (demand * (lead_months + 0.7)).ceil() as i64,
            usage: self.usage(demand, monthly, health),
        }
    }

    /// `demand` is in units a month, and `monthly` in dollars. Busier items are drawn more often.
    fn usage(&mut self, demand: f64, monthly: f64, health: Health) -> Vec<(Date, i64)> {
        let gap = match health {
            Health::Slow => 45,
            _ if monthly > 3_000.0 => 5,
            _ => 10,
        };
        let last = match health {
            Health::Dead => self.timeline.as_of - self.dice.roll(380..=560),
            _ => self.timeline.as_of,
        };
        let first = self.dice.roll(0..=gap - 1) as usize;
        let mut usage = Vec::new();
        for &(date, share) in
            self.days.iter().skip(first).step_by(gap as usize).filter(|(date, _)| *date <= last)
        {
            // Rounding by chance keeps the mean of an item that is used less than once a draw.
            let quantity =
                demand * share * f64::from(gap) * self.dice.wobble(0.7) + self.dice.between(0.0, 1.0);
            if quantity >= 1.0 {
                usage.push((date, quantity as i64));
            }
        }
        usage
    }
}
