//! What sales and purchases share: parties, their terms and habits, and the documents between us.

use rust_decimal::Decimal;
use wco_ledger::{Currency, Date, Money, Month};

use crate::dice::{self, Dice};
use crate::timeline::Timeline;

/// How far ahead orders are placed. The further off an invoice is, the less likely it is on order yet.
const ORDER_DAYS: i32 = 45;
/// A worsening customer's slide began this long before the books' date.
const SLIDE_DAYS: i32 = 300;
const SLIDE_DEPTH_DAYS: i32 = 48;

#[derive(Clone)]
pub struct Party {
    pub name: String,
    /// Dollars a month at the books' date.
    pub monthly: f64,
    pub terms: Terms,
    pub habit: Habit,
    pub critical: bool,
}

#[derive(Clone, Copy)]
pub enum Terms {
    Net(i32),
    /// This many percent off within ten days, and otherwise due in thirty.
    Discount(u8),
}

/// When a party's documents are paid.
#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    /// Around this many days after the due date, or before it if negative.
    Late(i32),
    Worsening,
}

/// An invoice, a bill or, if negative, a credit note.
#[derive(Clone)]
pub struct Document {
    pub number: String,
    /// A place in [`Trade::parties`].
    pub party: usize,
    pub issued: Date,
    pub due: Date,
    pub amount: Money,
    pub paid_on: Option<Date>,
    /// Empty unless it is paid in parts.
    pub parts: Vec<(Date, Money)>,
    pub disputed: bool,
    pub promised_on: Option<Date>,
}

/// One side of the business.
pub struct Trade {
    pub parties: Vec<Party>,
    /// In date order, as are `orders`, which are dated when they will be invoiced.
    pub documents: Vec<Document>,
    pub orders: Vec<Document>,
}

impl Trade {
    /// About `yearly_count` unnumbered documents a year. Larger parties have both more and larger ones.
    pub fn new(
        timeline: &Timeline,
        dice: &mut Dice,
        parties: Vec<Party>,
        yearly_count: f64,
        activity: fn(&Timeline, Month) -> f64,
    ) -> Trade {
        let counts = dice::split(yearly_count, parties.iter().map(|party| party.monthly.sqrt()).collect());
        let (mut documents, mut orders) = (Vec::new(), Vec::new());
        for (at, (party, count)) in parties.iter().zip(counts).enumerate() {
            for issued in dates(timeline, dice, 365.0 / count) {
                let month = issued.month();
                let usual =
                    party.monthly * activity(timeline, month) * 365.0 / f64::from(month.days()) / count;
                let due = issued + party.terms.days();
                let paid = due + party.habit.days_late(dice, timeline.as_of - issued);
                let paid = timeline.calendar.on_or_after(paid.max(issued + 3));
                let document = Document {
                    paid_on: (paid <= timeline.as_of).then_some(paid),
                    ..Document::open(at, issued, due, dollars(usual * dice.wobble(0.8)))
                };
                if issued <= timeline.as_of {
                    documents.push(document);
                } else if dice.roll(1..=ORDER_DAYS * 3 / 2) > issued - timeline.as_of + ORDER_DAYS / 3 {
                    orders.push(document);
                }
            }
        }
        documents.sort_by_key(|document| document.issued);
        orders.sort_by_key(|order| order.issued);
        Trade { parties, documents, orders }
    }

    pub fn add(&mut self, document: Document) {
        let at = self.documents.partition_point(|earlier| earlier.issued <= document.issued);
        self.documents.insert(at, document);
    }

    /// The party's largest document of those that fit.
    pub fn largest(&mut self, party: usize, fits: impl Fn(&Document) -> bool) -> Option<&mut Document> {
        let candidates =
            self.documents.iter_mut().filter(|document| document.party == party && fits(document));
        candidates.max_by_key(|document| document.amount)
    }
}

/// Business days about `gap` days apart, from the start of the books to the last order.
fn dates(timeline: &Timeline, dice: &mut Dice, gap: f64) -> Vec<Date> {
    let span = f64::from(timeline.as_of + ORDER_DAYS - timeline.start);
    let days = (0..(span / gap).ceil() as i32).map(|nth| (f64::from(nth) + dice.between(0.0, 1.0)) * gap);
    let business_day = |date: Date| {
        // Staying in the month keeps its total from depending on where the weekends fall.
        let before = timeline.calendar.on_or_before(date);
        if before.month() == date.month() { before } else { timeline.calendar.on_or_after(date) }
    };
    days.filter(|&day| day < span).map(|day| business_day(timeline.start + day as i32)).collect()
}

impl Document {
    pub fn open(party: usize, issued: Date, due: Date, amount: Money) -> Document {
        let (number, parts) = (String::new(), Vec::new());
        Document {
            number,
            party,
            issued,
            due,
            amount,
            paid_on: None,
            parts,
            disputed: false,
            promised_on: None,
        }
    }

    pub fn open_amount(&self) -> Money {
        match self.paid_on {
            Some(_) => Money::ZERO,
            None => self.amount - self.parts.iter().map(|&(_, part)| part).sum(),
        }
    }

    /// Pays a round half on `date`, and leaves the rest to `paid_on`.
    pub fn pay_half(&mut self, date: Date) {
        let half = dollars((self.amount.to_f64() / 200.0).floor() * 100.0);
        self.parts.push((date, half));
        self.parts.extend(self.paid_on.map(|paid_on| (paid_on, self.amount - half)));
    }
}

impl Terms {
    fn days(self) -> i32 {
        match self {
            Terms::Net(days) => days,
            Terms::Discount(_) => 30,
        }
    }
}

impl Habit {
    /// For a document issued `age` days before the books' date. Later payers are also less regular.
    fn days_late(self, dice: &mut Dice, age: i32) -> i32 {
        let usual = match self {
            Habit::Late(days) => days,
            Habit::Worsening => 2 + SLIDE_DEPTH_DAYS * (SLIDE_DAYS - age).max(0) / SLIDE_DAYS,
        };
        let spread = 2 + usual.max(0) / 3;
        usual + dice.roll(0..=spread) - dice.roll(0..=spread)
    }
}

pub fn dollars(amount: f64) -> Money {
    Currency::USD.round(Decimal::new((amount * 100.0).round() as i64, 2))
}
