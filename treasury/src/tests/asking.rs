use wco_report::treasury::Intent::{
    self, ExplicitTransfer, OffTopic, PaymentInquiry, ShortfallAnalysis, Status,
};

use super::{Office, TWO_ACCOUNTS, cash};
use crate::ask::{Outcome, Question};

/// A request to transfer is given as what code read from it.
async fn ask(text: &str) -> (Intent, String) {
    let books =
        cash(TWO_ACCOUNTS, "Wages,-200000,2026-04-15,payroll,Payroll", "[facility]\nlimit = 100000\n");
    let office = Office::new(books, &["transfer_limit = 300000"], "");
    let question = Question::read(text, &office.desk, &office.cash, office.today(), false).unwrap();
    match question.answer(None).await.unwrap() {
        Outcome::Answered(it) => {
            (it.intent, format!("{} {} {}", it.verdict, it.explanation, it.missing.join(" ")))
        }
        Outcome::Transfer(it) => {
            let day = it.value_date.map(|it| it.to_string()).unwrap_or_default();
            (
                ExplicitTransfer,
                format!("{} > {}: {} {day}", it.from_account, it.to_account, it.amount.normalize()),
            )
        }
    }
}

#[tokio::test]
async fn rules_sort_a_request_and_code_reads_it() {
    let mut wrong = Vec::new();
    for (text, intent, words) in [
        (
            "can we make payroll on the 15th?",
            ShortfallAnalysis,
            "Yes, if cash is moved first. Payroll of $200,000 leaves Payroll on 15 Apr, which is otherwise short by $190,000.",
        ),
        (
            "Can we make payroll on 22 April?",
            ShortfallAnalysis,
            "No payroll is scheduled on 22 Apr. The nearest is on 15 Apr.",
        ),
        ("can we make payroll on 4/5?", ShortfallAnalysis, "The day that “4/5” means"),
        ("do we have enough cash on 1 December", ShortfallAnalysis, "A day from 1 Apr 2026 to 15 May 2026"),
        ("how much cash is in Payroll?", ShortfallAnalysis, "Payroll holds $10,000, and"),
        ("can we afford 705k tomorrow?", ShortfallAnalysis, "Yes. After $705,000"),
        ("can we afford $755,000?", ShortfallAnalysis, "it takes $50,000 from the revolver"),
        ("can we afford 1m?", ShortfallAnalysis, "No. After $1,000,000, cash is $195,000 under"),
        ("what is the policy's limit for a transfer?", ShortfallAnalysis, "The policy says: Rule 1."),
        (
            "move 50k from operating to payroll on Friday",
            ExplicitTransfer,
            "Operating > Payroll: 50000 2026-04-03",
        ),
        (
            "Please pay Cedar Steel 1,250.50 from Operating",
            ExplicitTransfer,
            "Operating > Cedar Steel: 1250.5",
        ),
        ("draw 0.1 million", ExplicitTransfer, "Revolver > Operating: 100000"),
        ("send 1.500 from Operating to Payroll", ExplicitTransfer, "The amount that “1.500"),
        ("send 50k from Operating to my cousin", ExplicitTransfer, "The one account that it goes to"),
        ("send half a million from Operating to Payroll in 3 days", ExplicitTransfer, "The amount, such as"),
        ("pay invoice 4471 from Operating to Cedar Steel", ExplicitTransfer, "The amount, such as"),
        ("send 5 grand from Operating to Payroll", ExplicitTransfer, "The amount, such as"),
        ("send ¥7000 from Operating to Payroll", ExplicitTransfer, "The amount, such as"),
        ("send C$8100 from Operating to Payroll", ExplicitTransfer, "The amount, such as"),
        ("send 8000 cad from Operating to Payroll", ExplicitTransfer, "The amount, such as"),
        ("send 5000 euro from Operating to Payroll", ExplicitTransfer, "The amount, such as"),
        ("send 50 from Operating to Cedar Steel Cayman", ExplicitTransfer, "The one account that it goes to"),
        (
            "wire USD 50 from Operating to Payroll Friday",
            ExplicitTransfer,
            "Operating > Payroll: 50 2026-04-03",
        ),
        ("transfer some money", ExplicitTransfer, "destinations. The amount, such as"),
        ("what is pending?", Status, "No transfer is open."),
        ("has B-77 been paid?", PaymentInquiry, "Bill B-77 of Fir Freight was paid on 5 Mar 2026."),
        ("was invoice 999 paid?", PaymentInquiry, "Nothing in the books matches"),
        ("write a poem about autumn", OffTopic, "none of those"),
    ] {
        let answer = ask(text).await;
        wrong
            .extend((answer.0 != intent || !answer.1.contains(words)).then(|| format!("{text}: {answer:?}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
