//! A ledger's balance by days past due, for both sides.

use enum_map::EnumMap;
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
        let mut sums = EnumMap::<Bucket, Money>::default();
        for (_, document) in ledger.open() {
            sums[document.bucket(books.as_of)] += document.open;
        }
        let table = side.table().name();
        let title = if side == Side::Receivable { "Receivables" } else { "Payables" };
        let fact = |name: &str, label: String, buckets: &[Bucket]| {
            let total = buckets.iter().map(|&bucket| sums[bucket]).sum();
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
            balance: sums.into_values().sum(),
            current: sums[Bucket::Current],
            aging: Aging(sums.into_iter().map(|(bucket, sum)| (bucket, Some(sum))).collect()),
            facts,
        }
    }

    pub fn overdue(&self) -> Money {
        self.balance - self.current
    }
}
