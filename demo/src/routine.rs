//! What is paid outside the ledgers on a calendar. Only the bank and the profit and loss show it.

use wco_ledger::{Date, Recurrence, Repeat};

use crate::timeline::{Timeline, day};

// Plant wages are paid every fortnight, and salaries twice a month.
const PLANT_WAGES: f64 = 291_400.0;
pub const MONTHLY_PLANT_WAGES: f64 = PLANT_WAGES * 26.0 / 12.0;

pub struct Routine {
    /// As the bank words it.
    pub text: &'static str,
    /// Dollars a payment, at the books' date.
    amount: f64,
    /// Its first day after the books' date.
    next: Date,
    repeat: Repeat,
    pub is_payroll: bool,
    /// Its line in the profit and loss, and how much of the payment is that cost.
    pub expense: (&'static str, f64),
}

pub fn routines() -> Vec<Routine> {
    use Repeat::{Fortnightly, Monthly, Quarterly, Semimonthly};
    let all = [
        ("PLANT WAGES", PLANT_WAGES, 9, Fortnightly, ("Plant wages", 1.0)),
        ("SALARIES", 284_900.0, 15, Semimonthly, ("Salaries", 1.0)),
        ("VESKMOOR HEALTH PLAN", 118_300.0, 1, Monthly, ("Health plan", 1.0)),
        ("HALDRICK ESTATES RENT", 94_500.0, 1, Monthly, ("Rent", 1.0)),
        ("EQUIPMENT LEASES", 47_650.0, 1, Monthly, ("Equipment leases", 1.0)),
        ("RETIREMENT PLAN", 41_800.0, 3, Monthly, ("Retirement plan", 1.0)),
        ("CORVANE MUTUAL INSURANCE", 96_800.0, 20, Quarterly, ("Insurance", 1.0)),
        ("TERM LOAN", 71_250.0, 15, Monthly, ("Term loan interest", 0.28)),
        ("REVOLVER INTEREST", 37_100.0, 1, Monthly, ("Revolver interest", 1.0)),
        ("STATE FRANCHISE TAX", 28_400.0, 20, Quarterly, ("Franchise tax", 1.0)),
    ];
    let routine = |(text, amount, next, repeat, expense)| Routine {
        text,
        amount,
        next: day(2026, 10, next),
        repeat,
        is_payroll: matches!(repeat, Fortnightly | Semimonthly),
        expense,
    };
    all.map(routine).into()
}

impl Routine {
    /// Wages grow with the company.
    pub fn size(&self, timeline: &Timeline, on: Date) -> f64 {
        self.amount * if self.repeat == Repeat::Fortnightly { timeline.size(on.month()) } else { 1.0 }
    }

    /// The days on which it left the bank, from the start of the books.
    pub fn paid(&self, timeline: &Timeline) -> Vec<Date> {
        let dues = self.recurrence().days(timeline.start, timeline.as_of).into_iter();
        let calendar = &timeline.calendar;
        dues.map(|due| if self.is_payroll { calendar.on_or_before(due) } else { calendar.on_or_after(due) })
            .collect()
    }

    pub fn times_a_month(&self) -> f64 {
        self.recurrence().times_a_year().unwrap_or_default().round() / 12.0
    }

    fn recurrence(&self) -> Recurrence {
        Recurrence::of(self.next, Some(self.repeat))
    }
}
