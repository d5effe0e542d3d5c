use super::*;

const BOOKS: &str = r#"{
"problem_description": "Free cash", "opening_cash_balance": 100000000000000.01, "min_cash_threshold": 5e3,
"monthly_revenue": 9, "monthly_cogs": 6, "industry_dso_benchmark": "45", "montly_tax": 1,
"ar_invoices": [
 {"invoice_id": 1, "customer_name": "A", "amount": 5, "issue_date": "2026-01-10", "payment_terms_days": 30, "days_outstanding": 10},
 {"invoice_id": 2, "customer_id": "C", "amount": 6, "issue_date": "2026-01-15", "due_date": "2026-02-01", "days_outstanding": 5, "payment_status": "paid"},
 {"invoice_id": 3, "customer_name": "A", "amount": 7, "issue_date": "2026-01-15", "due_date": "2026-02-01", "days_outstanding": 99}],
"ap_invoices": [
 {"invoice_id": "B1", "vendor_name": "V", "amount": 8, "invoice_date": "2026-01-15", "due_date": "2026-02-14", "payment_terms": "Net 30",
  "discount_available": true, "discount_pct": 1.5, "discount_deadline": "2026-01-27"}],
"skus": []
}"#;

#[test]
fn a_document_reads_as_its_tables_would() {
    let books = parse_text(&[("Example.json", BOOKS)]).unwrap();
    assert_eq!(documents(books.receivables.as_ref()), "1 2026-02-09 5; 2 2026-02-01 0; 3 2026-02-01 7");
    let (settings, bills) = (&books.settings, books.payables.as_ref().unwrap());
    let discount = bills.discounts(&bills.documents[0]).next().unwrap();
    for (found, expected) in [
        (books.as_of.to_string(), "2026-01-20"),
        (books.opening_cash().unwrap().to_string(), "100000000000000.01"),
        (books.recent_months().next().unwrap().month.to_string(), "2025-12"),
        (
            format!("{} {} {}", settings.name, settings.minimum_cash, settings.benchmark.dso),
            "Example 5000.00 45",
        ),
        (format!("{} {}", discount.rate.decimal(), discount.deadline), "0.015 2026-01-27"),
        (books.place(bills.documents[0].origin), "Example.json line 9"),
    ] {
        assert_eq!(found, expected);
    }
    assert!(books.stock.is_none());
    assert_holds(&findings(&books), &["as_of_inferred", "`montly_tax`"]);
}

#[test]
fn unusable_documents_are_refused() {
    for (text, words) in [
        (r#"{"ar_invoices": [{"amount": "many"}]}"#, &["ar_invoices[0].amount: `many`", "customer_name"][..]),
        (r#"{"ar_invoices": [5]}"#, &["list of objects"]),
        (r#"{"monthly_revenue": "x", "monthly_cogs": 1}"#, &["monthly_revenue: `x`"]),
        (
            r#"{"skus": [], "target_service_level": 1, "as_of": "soon"}"#,
            &["`target_service_level`", "`soon`"],
        ),
        ("{\n\"skus\": [", &["not a JSON object", "line 2"]),
        (r#"{"ap_invoices": [{"invoice_date": "16/03/2026"}]}"#, &["`16/03/2026` does not start"]),
        ("{}", &["holds no books"]),
    ] {
        assert_holds(&parse_text(&[("books.json", text)]).unwrap_err().to_string(), words);
    }
}
