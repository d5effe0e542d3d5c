use wco_ledger::{Line, Money};

use super::{engine, total};
use crate::group;

#[test]
fn the_group_owes_itself_nothing_and_lists_what_disagrees() {
    let tables = [
        (
            "receivables",
            "invoice,customer,issued,due,amount,entity\n1,Alder,2026-03-10,2026-04-10,900,US\n2,Pumpen GmbH,2026-03-10,2026-04-10,300,US",
        ),
        (
            "payables",
            "invoice,supplier,issued,due,amount,entity,currency\n2,us,2026-03-10,2026-04-10,200,DE,EUR\n9,Cedar,2026-03-10,2026-04-10,150,US,",
        ),
        ("inventory", "sku,on_hand,unit_cost,entity\nBolt,300,1,US\nNut,150,1,DE"),
        ("financials", "month,revenue,cogs,entity\n2026-03,1200,600,US\n2026-03,600,450,DE"),
        (
            "accounts",
            "account,balance,entity,currency,restricted\nMain,100,US,,\nKonto,80,DE,EUR,\nEscrow,5,DE,EUR,yes",
        ),
        ("rates", "date,currency,rate\n2026-03-31,EUR,1.25"),
    ];
    let engine = engine("[intercompany]\n'Pumpen GmbH' = 'DE'", &tables);
    let (group, figure) = (group(&engine.books).unwrap(), |it: Option<Money>| it.unwrap().to_f64());
    let entities = group.entities.iter().chain([&group.consolidated]);
    let found: Vec<_> = entities
        .map(|it| (it.entity.as_str(), figure(it.cash), figure(it.receivables), it.ccc.ccc.unwrap()))
        .collect();
    // Without the 300 sold within the group: 900 ÷ 1,500 × 30 + (450 − 150) ÷ 750 × 30.
    assert_eq!(
        found,
        [("US", 100.0, 1200.0, 37.5), ("DE", 100.0, 0.0, -6.7), ("Consolidated", 200.0, 900.0, 30.0)]
    );
    assert_eq!(group.positions[1].cash_in_currency.to_f64(), 80.0);
    let [mismatch] = &group.mismatches[..] else { panic!("{:?}", group.mismatches) };
    assert_eq!(
        (mismatch.receivable.to_f64(), mismatch.payable.to_f64(), &mismatch.documents[..]),
        (300.0, 250.0, &["2".to_owned()][..])
    );
    assert_eq!(total(&engine, Line::OpenPayables), -150.0);
}
