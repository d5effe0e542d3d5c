use wco_report::Query;

use super::{Office, TWO_ACCOUNTS, cash};
use crate::ask::Question;

fn office() -> Office {
    let books =
        cash(TWO_ACCOUNTS, "Wages,-200000,2026-04-15,payroll,Payroll", "[facility]\nlimit = 100000\n");
    Office::new(books, &["transfer_limit = 300000"], "")
}

#[test]
fn code_reads_a_request_to_transfer() {
    let office = office();
    for (text, words) in [
        ("move 50k from operating to payroll on Friday", "Operating > Payroll: 50000 2026-04-03"),
        ("Please pay Cedar Steel 1,250.50 from Operating", "Operating > Cedar Steel: 1250.5"),
        ("draw 0.1 million", "Revolver > Operating: 100000"),
        ("send 1.500 from Operating to Payroll", "The amount that “1.500"),
        ("send 50k from Operating to my cousin", "The one account that it goes to"),
        ("send half a million from Operating to Payroll in 3 days", "The amount, such as"),
        ("pay invoice 4471 from Operating to Cedar Steel", "The amount, such as"),
        ("send 5 grand from Operating to Payroll", "The amount, such as"),
        ("send ¥7000 from Operating to Payroll", "The amount, such as"),
        ("send C$8100 from Operating to Payroll", "The amount, such as"),
        ("send 8000 cad from Operating to Payroll", "The amount, such as"),
        ("send 5000 euro from Operating to Payroll", "The amount, such as"),
        ("send 50 from Operating to Cedar Steel Cayman", "The one account that it goes to"),
        ("wire USD 50 from Operating to Payroll Friday", "Operating > Payroll: 50 2026-04-03"),
        ("transfer some money", "destinations. The amount, such as"),
    ] {
        let question = Question::read(text, &office.desk, &office.cash, office.today(), false).unwrap();
        let read = question.transfer().map_or_else(
            |missing| missing.join(" "),
            |it| {
                let day = it.value_date.map(|it| it.to_string()).unwrap_or_default();
                format!("{} > {}: {} {day}", it.from_account, it.to_account, it.amount.normalize())
            },
        );
        assert!(read.contains(words), "{text}: {read}");
    }
}

#[test]
fn the_accounts_and_the_policy_add_to_an_answer() {
    let office = office();
    let question = Question::read("?", &office.desk, &office.cash, office.today(), false).unwrap();
    let afford = |amount: i32| Query::Afford { amount: amount.into(), date: None };
    for (query, words) in [
        (
            Query::CanPay { name: "payroll".into(), date: None, until: None },
            "Yes, if cash is moved first. Payroll of $200,000 leaves Payroll on 15 Apr, which is otherwise short by $190,000.",
        ),
        (Query::Account { name: "Payroll".into(), date: None }, "Payroll holds $10,000."),
        (afford(705_000), "nothing"),
        (afford(755_000), "it takes $50,000 from the revolver"),
        (afford(1_000_000), "No. After $1,000,000, cash is $195,000 under"),
        (
            Query::Policy { text: "what is the policy's limit for a transfer?".into() },
            "The policy says: Rule 1.",
        ),
        (Query::Transfers { text: "what is pending?".into() }, "No transfer is open."),
    ] {
        let verdict = question.look_up(&query).unwrap().verdict.unwrap_or("nothing".to_owned());
        assert!(verdict.contains(words), "{query:?}: {verdict}");
    }
}
