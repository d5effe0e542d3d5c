//! A ledger's balance by days past due, for both sides.

use wco_ledger::{Books, Bucket, Fact, Ledger, Money, RowFilter, Side, Value};
use wco_report::Aging;

/// Amounts are net of credits.
pub(crate) struct Aged {
    pub balance: Money,
    pub current: Money,
    pub aging: Aging,
    pub facts: Vec<Fact>,
}

impl Aged {
    pub fn of(books: &Books, ledger: &Ledger, side: Side) -> Aged {
        let mut sums = [Money::ZERO; Bucket::ALL.len()];
        for (_, document) in ledger.open() {
            sums[document.bucket(books.as_of) as usize] += document.open;
        }
        let (table, title) = (side.table().name(), ["Receivables", "Payables"][side as usize]);
        let fact = |name: &str, label: String, buckets: &[Bucket]| {
            let total = buckets.iter().map(|&bucket| sums[bucket as usize]).sum();
            let method = "The sum of these documents' open amounts, credits included";
            Fact::new(format!("{table}.{name}"), label, Value::Money(total), method)
                .from_rows(RowFilter::Open { side, buckets: buckets.to_vec(), party: None })
        };
        let mut facts = vec![
            fact("balance", title.to_owned(), &Bucket::ALL),
            fact("overdue", format!("{title} overdue"), &Bucket::ALL[1..]),
        ];
        facts.extend(
            Bucket::ALL
                .map(|it| fact(&format!("aging.{}", it.key()), format!("{title} {}", it.label()), &[it])),
        );
        Aged {
            balance: sums.into_iter().sum(),
            current: sums[Bucket::Current as usize],
            aging: Aging(Bucket::ALL.into_iter().zip(sums.map(Some)).collect()),
            facts,
        }
    }

    pub fn overdue(&self) -> Money {
        self.balance - self.current
    }
}
