//! Things to send.

use std::fs;

use crate::user::{User, assert_holds, column};

fn with_invoices(rows: &str) -> User {
    let user =
        User::with_books(&[("receivables.csv", &format!("invoice,customer,issued,due,amount\n{rows}"))]);
    user.analyzes(&[]);
    user
}

#[test]
fn a_reminder_suits_its_customers_lateness() {
    let dues = ["2026-04-10", "2026-03-21", "2026-02-14", "2026-01-10"];
    let rows: String =
        dues.iter().zip(0..).map(|(due, n)| format!("R{n},Firm {n},2025-12-01,{due},900\n")).collect();
    let user = with_invoices(&rows);
    for (template, n) in ["statement", "reminder", "second_reminder", "final_notice"].into_iter().zip(0..) {
        let letters = user.json(&["letters", "statement", "--party", &format!("firm {n}")]);
        assert_eq!(column(&letters, "template"), [template]);
        assert_holds(&letters.to_string(), &[&format!("R{n}"), "900.00"]);
    }
}

#[test]
fn the_payment_proposal_says_what_to_do_with_each_bill() {
    let bills = "invoice,supplier,issued,amount,terms\nB1,Cedar,2026-03-25,40000,2/10 Net 30\nB2,Oak,2026-03-03,700,Net 30\n\
                 B3,Pine,2026-03-03,50,Net 30\nB4,Yew,2026-03-30,9,Net 30\n";
    let user = User::with_books(&[("payables.csv", bills)]);
    user.analyzes(&[]);
    user.reads(&["overrides", "hold", "B3", "--reason", "Short delivery"]);
    user.analyzes(&[]);
    let proposal = user.reads(&["letters", "payments"]);
    assert_holds(&proposal, &["pay $39,900", "39,200.00", "Pine; Bill: B3; Proposal: Hold"]);
    assert!(!proposal.contains("Yew"), "{proposal}");
}

#[test]
fn a_name_stays_text_in_a_page_a_mail_and_a_template() {
    let user = with_invoices("R1,\"<b>{company}</b>\nBcc: x@example.com\",2026-01-05,2026-03-20,900\n");
    for (text, message) in [("Dear {customer}", "Subject:"), ("Subject: Hi\n{colour}", "no field {colour}")] {
        user.write("own.txt", text);
        assert_holds(&user.run(&["letters", "template", "reminder", "--from", "own.txt"]).err, &[message]);
    }
    user.write("own.txt", "Subject: For {customer}\n\n{customer} owes {overdue}.");
    user.reads(&["letters", "template", "reminder", "--from", "own.txt"]);
    user.reads(&["letters", "statement", "--out", "post"]);
    let read = |extension: &str| {
        let mut files = fs::read_dir(user.path("post")).unwrap().map(|it| it.unwrap().path());
        fs::read_to_string(files.find(|it| it.extension().unwrap() == extension).unwrap()).unwrap()
    };
    assert_holds(&read("html"), &["&#60;b&#62;{company}", "owes $900"]);
    let mail = read("eml");
    assert!(mail.contains("X-Unsent: 1") && !mail.lines().any(|it| it.starts_with("Bcc:")), "{mail}");
}
