use wco_ledger::{FindingCode, Line, Money};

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

const TWO_ENTITIES: (&str, &str) = ("accounts", "account,balance,entity\nMain,100,US\nKonto,80,DE");

#[test]
fn business_to_come_within_the_group_brings_no_cash() {
    let sold =
        ("receivables", "invoice,customer,issued,due,amount,entity\n1,DE,2026-03-10,2026-04-10,10000,US");
    let cases = [
        ("orders", "side,order,party,date,open_amount\nsales,1,de,2026-04-02,50000"),
        ("financials", "month,revenue,cogs,entity\n2026-03,10000,0,US\n2026-03,0,0,DE"),
        ("financials", "month,revenue,cogs,entity\n2026-03,10000,0,US\n2026-04,10000,0,US"),
    ];
    for table in cases {
        assert_eq!(total(&engine("", &[TWO_ENTITIES, sold, table]), Line::FutureSales), 0.0, "{table:?}");
    }
}

#[test]
fn entities_that_do_not_line_up_are_findings() {
    let cases: [(_, &[FindingCode], _); 3] = [
        ("2026-02,9,1,US\n2026-02,9,1,DE\n2026-03,9,1,US", &[FindingCode::EntityMonthMissing], 9.0),
        ("2026-03,9,1,USA\n2026-03,9,1,DE", &[FindingCode::UnknownEntity], 18.0),
        ("2026-03,9,1,US\n2026-03,9,1,DE\n2026-03,17,2,Total", &[], 17.0),
    ];
    for (rows, codes, revenue) in cases {
        let books =
            engine("", &[TWO_ENTITIES, ("financials", &format!("month,revenue,cogs,entity\n{rows}"))]).books;
        let findings = crate::group_findings(&books, group(&books).as_ref());
        assert_eq!(findings.iter().map(|it| it.code).collect::<Vec<_>>(), codes);
        assert_eq!(books.actual_months().next().unwrap().revenue.to_f64(), revenue);
    }
}

#[test]
fn a_subsidiary_that_only_the_settings_name_is_left_out_too() {
    let invoices = "invoice,customer,issued,due,amount\n1,Sub GmbH,2026-03-16,2026-04-15,900\n2,Alder,2026-03-16,2026-04-15,100";
    let settings = format!("{}\n[intercompany]\n'Sub GmbH' = 'DE'", super::PUNCTUAL);
    let engine = super::engine(&settings, &[("receivables", invoices)]);
    assert_eq!(super::dated(&engine, wco_ledger::Line::OpenReceivables), "04-15 100");
}
