//! Documents that share a line of a file each keep their own forecast, in the lists and at the desk.

use serde_json::json;

use super::{Caller, Server};
use crate::user::{User, assert_holds, each};

#[test]
fn instalments_and_one_line_json_show_their_own_forecast() {
    let bill = |number, amount, due| json!({"invoice_id": number, "vendor_name": "Cedar Steel", "amount": amount, "invoice_date": "2026-03-30", "due_date": due});
    let bills = [bill("B1", 700, "2026-04-29"), bill("B2", 300, "2026-05-29")];
    let one_line = json!({"opening_cash_balance": 5000, "ap_invoices": bills}).to_string();
    let instalments = "invoice,supplier,issued,amount,terms\nB1,Cedar Steel,2026-03-30,1000,30/60\n";
    let cases = [
        ("books", [["B1", "500.00", "2026-04-29"], ["B1", "500.00", "2026-05-29"]]),
        ("One.json", [["B1", "700.00", "2026-04-29"], ["B2", "300.00", "2026-05-29"]]),
    ];
    for (books, expected) in cases {
        let user = User::with_books(&[("payables.csv", instalments)]);
        user.write("One.json", &one_line);
        let report = user.json(&["analyze", books, "--as-of", "2026-03-31"]);
        let viewer = Caller::with_token(&user, "viewer", report["company_id"].as_str().unwrap());
        let listed = Server::start(&user, &[]).get(&viewer, "/api/runs/latest/lists/bills").json();
        let found: Vec<_> = each(&listed["items"])
            .map(|it| ["number", "in_forecast", "expected_on"].map(|key| &it[key]))
            .collect();
        assert_eq!(json!(found), json!(expected), "{books}");
        assert_holds(
            &user.reads(&["ask", "When will we pay the bills of Cedar Steel?"]),
            &["due 29 Apr 2026 and expected by 29 Apr 2026", "due 29 May 2026 and expected by 29 May 2026"],
        );
    }
}
