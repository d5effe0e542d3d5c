use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wco_ledger::{Date, Line};

use super::engine;
use crate::{Daily, Engine};

/// Invoices and credits of three parties, open or paid up to ten days either side of their due date.
fn ledger(party: &'static str) -> impl Strategy<Value = String> {
    let row = (0..3, 0..120_i32, 0..40_i32, -50_000..900_000, prop::option::of(-10..10_i32));
    prop::collection::vec(row, 1..14).prop_map(move |rows| {
        let as_of: Date = "2026-03-31".parse().unwrap();
        let rows = rows.into_iter().enumerate().map(|(number, (name, age, terms, cents, late))| {
            let (issued, amount) = (as_of - age, f64::from(cents) / 100.0);
            let paid = late.map(|late| (issued + (terms + late).max(0)).to_string()).unwrap_or_default();
            format!("{number},Firm {name},{issued},{},{amount:.2},{paid}\n", issued + terms)
        });
        format!("invoice,{party},issued,due,amount,paid_on\n{}", rows.collect::<String>())
    })
}

fn books() -> impl Strategy<Value = Engine> {
    (ledger("customer"), ledger("supplier"), 0..90_000, 0..40_000, 0..25).prop_map(
        move |(invoices, bills, sales, ordered, tax)| {
            let plan = format!(
                "month,revenue,cogs,purchases\n2026-04,{sales},{ordered},{}\n2026-05,0,0,0\n2026-06,0,0,0",
                sales / 2
            );
            let orders = format!(
                "side,order,party,date,open_amount\nsales,1,Firm 0,2026-04-09,{ordered}\npurchase,2,New,2026-04-20,70.07"
            );
            let tables = [
                ("receivables", invoices.as_str()),
                ("payables", &bills),
                ("financials", &plan),
                ("orders", &orders),
                ("accounts", "account,balance\nMain,5000.55"),
                ("schedule", "name,amount,date,repeat,category\nWages,-700.01,2026-03-07,weekly,payroll"),
            ];
            engine(&format!("sales_tax_rate = 0.{tax:02}"), &tables)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn weeks_add_up_and_lie_within_their_bands(engine in books()) {
        let forecast = engine.forecast();
        let mut cash = forecast.opening_cash.unwrap();
        prop_assert_eq!(forecast.weeks.len(), 13);
        for week in &forecast.weeks {
            prop_assert_eq!(week.lines.len(), 5);
            cash += week.lines.values().copied().sum();
            prop_assert_eq!(week.closing_cash, Some(cash));
            prop_assert!(week.lowest_cash <= week.closing_cash);
            let bands = [(week.bands.closing_cash, cash), (week.bands.open_receivables, week.lines[&Line::OpenReceivables])];
            for (band, expected) in bands {
                prop_assert!([band.p10, Some(expected), band.p90].is_sorted());
            }
        }
    }

    #[test]
    fn exported_flows_sum_to_the_forecast(engine in books()) {
        let mut lines = enum_map::EnumMap::from_fn(|_: Line| Daily::ZERO);
        for source in engine.expected_flows() {
            for (date, amount) in source.flows {
                lines[source.line].0[engine.horizon.day(date).unwrap()] += amount;
            }
        }
        for line in Line::ALL {
            prop_assert_eq!(&lines[line], engine.line(line));
        }
    }
}
