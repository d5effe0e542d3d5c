use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_decimal::Decimal;
use wco_ledger::Money;

use super::*;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn what_is_open_is_what_was_billed_less_what_was_paid(
        bills in prop::collection::vec(-50..200_i64, 1..5),
        payments in prop::collection::vec((-100..200_i64, 1..6), 0..6),
    ) {
        let mut text = String::from("== payables.csv\ninvoice,supplier,issued,due,amount\n");
        text.extend(bills.iter().zip(1..).map(|(amount, month)| format!("1,A,2026-01-01,2026-0{month}-01,{amount}\n")));
        text.push_str("== payments.csv\nside,invoice,date,amount\n");
        text.extend(payments.iter().map(|(amount, month)| format!("payable,1,2026-0{month}-09,{amount}\n")));
        let ledger = read(&text).unwrap().payables.unwrap();

        let paid: i64 = payments.iter().filter(|(_, month)| *month <= 3).map(|(amount, _)| amount).sum();
        let open: Money = ledger.documents.iter().map(|document| document.open).sum();
        prop_assert_eq!(open.decimal(), Decimal::from(bills.iter().sum::<i64>() - paid));
        prop_assert!(ledger.open().all(|(_, document)| document.paid_on.is_none()));
    }

    #[test]
    fn any_cell_is_read_within_bounds_or_refused_by_line(cell in "([0-9]{1,9}|[-.,/:()e $€−T'é]|Mar){1,9}") {
        for row in [format!("{cell};2026-03-01"), format!("1;{cell}")] {
            match read(&format!("== schedule.csv\nname;amount;date\nGrant;{row}")) {
                Ok(books) => prop_assert!(books.schedule[0].amount.abs().decimal() <= Money::LIMIT.into()),
                Err(error) => prop_assert!(error.to_string().contains("schedule.csv line 2")),
            }
        }
    }
}
