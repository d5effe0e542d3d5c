use super::*;

/// The receivables' columns after `invoice,customer,issued`, their rows, the documents, the findings.
const ROWS: &[(&str, &str, &str, &[&str])] = &[
    (
        "amount,paid_on,open_amount,status,due",
        "1,A,2026-03-01,90,2026-03-31,5,,2026-04-01\n2,A,2026-03-01,90,2026-04-01,0,paid,2026-04-01\n\
         3,A,2026-03-01,90,,5,paid,2026-04-01\n4,A,2026-03-01,90,,,Paid,2026-04-01",
        "1 2026-04-01 0 paid 2026-03-31; 2 2026-04-01 90; 3 2026-04-01 5; 4 2026-04-01 0",
        &[],
    ),
    (
        "amount,due,terms",
        "1,A,2026-03-01,9,2026-03-05,Net 30\n2,A,2026-03-01,9,,Net 30\nJRN-3,A,2026-03-01,9,,\n4,A,2026-03-01,9,,ZB01",
        "1 2026-03-05 9; 2 2026-03-31 9; JRN-3 2026-03-01 9; 4 2026-03-01 9",
        &["no_due_date", "JRN-3 (receivables.csv line 4)", "unknown_terms", "`ZB01` is a code"],
    ),
    (
        "amount,open_amount,terms",
        "1,A,2026-01-01,100,50,30/60/90",
        "1 2026-01-31 0; 1 2026-03-02 16.66; 1 2026-04-01 33.34",
        &[],
    ),
    (
        "due,amount,status",
        "I-1,A,2026-03-01,2026-04-01,3,\nI-1,A,2026-03-01,2026-04-01,3,\n2,A,soon,,5,VOID\n3,A,2026-03-01,,7,Draft\n\
         ,A,2026-03-01,2026-04-01,1,\n,A,2026-03-01,2026-04-01,1,",
        "I-1 2026-04-01 3;  2026-04-01 1;  2026-04-01 1",
        &["repeated_row", "I-1 (receivables.csv line 3)"],
    ),
    (
        "due,amount,memo",
        "1,A,2026-03-01,2026-04-01,3,bolts\n1,A,2026-03-01,2026-04-01,3,nuts",
        "1 2026-04-01 3; 1 2026-04-01 3",
        &["repeated_number", "unknown_column"],
    ),
    ("amount,currency", "1,A,2026-04-01,3,JPY", "", &["later_documents"]),
    ("due,amount,status", "1,A,2026-03-01,2026-04-01,3,partial", "1 2026-04-01 3", &["no_open_amount"]),
    (
        "due,amount,open_amount",
        "1,A,2026-03-01,2026-02-01,3,4",
        "1 2026-02-01 4",
        &["due_before_issue", "odd_open"],
    ),
];

#[test]
fn rows_become_documents() {
    for (columns, rows, expected, words) in ROWS {
        let books = read(&format!("== receivables.csv\ninvoice,customer,issued,{columns}\n{rows}")).unwrap();
        assert_eq!(documents(books.receivables.as_ref()), *expected);
        assert_holds(&findings(&books), words);
    }
}

const LEDGER: &str = "== payables.csv\ninvoice,supplier,issued,due,amount,open_amount,entity\n";
const PAYMENTS: &str = "== payments.csv\nside,invoice,date,amount,kind,party,entity\n";
const ONE: &str = "1,A,2026-01-01,2026-02-01,100";
const PARTS: &str = "1,A,2026-01-01,2026-03-01,50\n1,A,2026-01-01,2026-02-01,50";
const TWINS: &str =
    "1,A,2026-01-01,2026-02-01,100,,UK\n1,A,2026-01-01,2026-02-01,70,,US\n1,B,2026-01-01,2026-02-01,9";

/// The bills, their payments after `payable,`, the documents, the findings.
const PAID: &[(&str, &str, &str, &[&str])] = &[
    ("1,A,2026-01-01,2026-02-01,100,0", "1,2026-02-20,40|1,2026-04-05,60", "1 2026-02-01 60", &[]),
    ("1,A,2026-01-01,2026-02-01,100,0", "1,2026-04-05,100", "1 2026-02-01 100", &[]),
    ("1,A,2026-01-01,2026-02-01,100,10", "1,2026-02-20,40", "1 2026-02-01 60", &["$60.00 open, not $10.00"]),
    (ONE, "1,2026-03-09,2,credit|1,2026-02-20,98", "1 2026-02-01 0 paid 2026-02-20", &[]),
    (ONE, "1,2026-02-20,100,write_off", "1 2026-02-01 0", &[]),
    (ONE, "1,2026-02-02,100|1,2026-02-03,-100|1,2026-03-03,100,credit", "1 2026-02-01 0", &[]),
    (ONE, "1,2026-02-20,120", "1 2026-02-01 -20", &["overpaid"]),
    (ONE, "1,2026-02-20,-100", "1 2026-02-01 200", &["payment_sign"]),
    (ONE, "9,2026-02-20,5|1,2026-02-20,5,,Z", "1 2026-02-01 100", &["9 (payments.csv line 2) and 1 ("]),
    ("C,A,2026-01-01,2026-01-01,-30", "C,2026-02-20,-30", "C 2026-01-01 0 paid 2026-02-20", &[]),
    (PARTS, "1,2026-02-05,70", "1 2026-03-01 30; 1 2026-02-01 0 paid 2026-02-05", &[]),
    (PARTS, "1,2026-02-05,70|1,2026-02-06,-30", "1 2026-03-01 50; 1 2026-02-01 10", &[]),
    (
        TWINS,
        "1,2026-02-05,5,,B|1,2026-02-05,5,,A,US",
        "1 2026-02-01 100; 1 2026-02-01 65; 1 2026-02-01 4",
        &[],
    ),
    (
        "1,B,2026-04-02,2026-05-01,9\n1,A,2026-01-01,2026-02-01,9",
        "1,2026-02-05,5",
        "1 2026-02-01 4",
        &["later"],
    ),
];

fn paid(bills: &str, payments: &str) -> String {
    format!("{LEDGER}{bills}\n{PAYMENTS}payable,{}", payments.replace('|', "\npayable,"))
}

#[test]
fn payments_settle_documents() {
    for (bills, payments, expected, words) in PAID {
        let books = read(&paid(bills, payments)).unwrap();
        assert_eq!(documents(books.payables.as_ref()), *expected, "{payments}");
        assert_holds(&findings(&books), words);
    }
}

#[test]
fn a_payment_that_fits_two_documents_is_refused() {
    assert_refused(
        &paid(TWINS, "1,2026-02-05,5,,A"),
        &["payments.csv line 2", "line 2 or line 3 of payables.csv"],
    );
}

#[test]
fn foreign_documents_are_settled_in_their_own_currency_then_converted() {
    let books = read(
        "== receivables.csv\ninvoice,customer,issued,due,amount,currency\n\
         0,A,2026-04-16,2026-04-16,1,\n1,A,2026-03-16,2026-04-15,€1000,eur\n2,A,2026-03-16,2026-04-15,0.20,EUR\n\
         == rates.csv\ndate,currency,rate\n2026-03-30,EUR,1.05\n2026-03-02,EUR,1.10\n2026-04-02,EUR,1.20\n\
         == payments.csv\nside,invoice,date,amount\n\
         receivable,1,2026-03-20,400\nreceivable,2,2026-03-20,0.10\nreceivable,2,2026-03-21,0.10",
    )
    .unwrap();
    assert_eq!(documents(books.receivables.as_ref()), "1 2026-04-15 630; 2 2026-04-15 0 paid 2026-03-21");
    let ledger = books.receivables.unwrap();
    let payment = &ledger.payments[0];
    assert_eq!(format!("{} {}", ledger.document(payment.document).number, payment.amount), "1 420.00");
    assert_eq!(books.rates.len(), 2);
}

#[test]
fn a_foreign_amount_needs_a_rate_and_must_stay_within_the_limit() {
    let ledger =
        "== receivables.csv\ninvoice,customer,issued,amount,currency\n1,A,2026-03-16,900000000000000,JPY\n";
    assert_refused(ledger, &["JPY", "line 2", "rates.csv"]);
    assert_refused(&format!("{ledger}== rates.csv\ndate,currency,rate\n2026-04-01,JPY,1"), &["no rate"]);
    assert_refused(
        &format!("{ledger}== rates.csv\ndate,currency,rate\n2026-03-01,JPY,2"),
        &["over the limit"],
    );
}

#[test]
fn the_company_says_what_its_own_terms_mean() {
    let books = read(
        "[terms]\nzb01 = '2/10 Net 45'\n== payables.csv\ninvoice,supplier,issued,amount,terms\n1,A,2026-03-01,9,ZB01",
    )
    .unwrap();
    assert_eq!(documents(books.payables.as_ref()), "1 2026-04-15 9");
    assert_eq!(findings(&books), "");
}

#[test]
fn many_rows_make_one_finding() {
    let rows: String = (0..1000).map(|number| format!("{number},A,2026-03-01,9\n")).collect();
    let found = findings(&read(&format!("== payables.csv\ninvoice,supplier,issued,amount\n{rows}")).unwrap());
    assert_eq!(found.lines().count(), 1);
    assert_holds(&found, &["4 (payables.csv line 6) and 995 others"]);
}

#[test]
fn the_usual_terms_date_only_what_gives_no_date_of_its_own() {
    let books = read(
        "[terms]\nreceivables = 'Net 30'\n== receivables.csv\ninvoice,customer,issued,due,terms,amount\n\
         1,A,2026-03-01,,,5\n2,A,2026-03-01,2026-03-05,,5\n3,A,2026-03-01,,Net 10,5\n\
         == payables.csv\ninvoice,supplier,issued,amount\n4,B,2026-03-01,5",
    )
    .unwrap();
    assert_eq!(documents(books.receivables.as_ref()), "1 2026-03-31 5; 2 2026-03-05 5; 3 2026-03-11 5");
    assert_eq!(documents(books.payables.as_ref()), "4 2026-03-01 5");
}
