//! What a file proves, what is asked about it, and what each answer comes to. Every fixture is invented.

use wco_ledger::{Books, Money, SourceFile};

use super::{COMPANY, assert_holds, assert_refused, findings, options, read, read_bytes};
use crate::{Error, inspect};

/// Receivables, payables, inventory, cash and scheduled items together, since each file has only one.
fn total(books: &Books) -> Money {
    let owed = [&books.receivables, &books.payables].into_iter().flatten().flat_map(|it| it.open());
    let items = books.stock.iter().flat_map(|it| &it.items);
    let amounts =
        owed.map(|(_, it)| it.open).chain(items.map(|it| books.currency().round(it.on_hand * it.unit_cost)));
    amounts.chain(books.opening_cash()).chain(books.schedule.iter().map(|it| it.amount)).sum()
}

/// The total, or else each question with its stake. `inspect` must find the same.
fn outcome(name: &str, text: &str, answers: &str) -> String {
    let described = |error: Error| match error {
        Error::Unusable { problems, questions, bad_rows } if problems.is_empty() && bad_rows.is_empty() => {
            let asked = questions
                .iter()
                .map(|it| format!("{} {}", it.id, it.amount.unwrap_or_default().decimal().normalize()));
            asked.collect::<Vec<_>>().join(" and ")
        }
        other => other.to_string(),
    };
    let files = [(name, text), ("company.toml", COMPANY), ("answers.toml", answers)];
    let files = files.map(|(name, text)| SourceFile { name: name.into(), bytes: text.into() });
    let (found, fault) = inspect(&files[0], &files).unwrap();
    match crate::parse(&files, &options()) {
        Ok(books) => {
            assert!(fault.is_none(), "{text}");
            assert!(found[0].balance.is_none_or(|it| it == total(&books)), "{text}");
            total(&books).decimal().normalize().to_string()
        }
        Err(error) => {
            let error = described(error);
            assert_eq!(fault.map(described).as_ref(), Some(&error), "{text}");
            error
        }
    }
}

#[test]
fn a_file_is_read_by_what_it_proves_or_else_by_its_answers() {
    let mut faults = Vec::new();
    for case in include_str!("questions.txt").split("== ").skip(1) {
        let (head, text) = case.split_once('\n').unwrap();
        let text = text.lines().filter(|line| !line.starts_with("# ")).collect::<Vec<_>>().join("\n");
        let mut parts = head.split('|').map(str::trim);
        let name = parts.next().unwrap();
        let first = parts.next().unwrap();
        let id = first.split(' ').next().unwrap();
        let answered = parts
            .map(|it| it.split_once(' ').unwrap())
            .map(|(answer, total)| (format!("{id} = '{answer}'"), total));
        for (answers, wanted) in [(String::new(), first)].into_iter().chain(answered) {
            let found = outcome(name, &text, &answers);
            faults.extend((found != wanted).then(|| format!("{head} ({answers}): {found}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_question_says_where_how_much_and_how_to_answer() {
    assert_refused(
        "== May.csv\nCustomer,Date,Amount,Status\nHazel,2026-03-02,1234567.5,Factored",
        &[
            "May.csv",
            "`Factored`",
            "`Status`",
            "1,234,567.50 is at stake",
            "answers.toml",
            "receivables-status-factored = \"paid\"",
        ],
    );
    assert_refused(
        "== receivables.csv\ninvoice,customer,issued,amount\n1,A,2026-03-02,5\n\"2,B,2026-03-02,6\n3,C,2026-03-02,7",
        &["line 3"],
    );
}

#[test]
fn a_report_of_the_wrong_kind_names_the_right_one() {
    for text in [
        "Vendor,Current,1 - 30,31 - 60,> 60,Total\nHazel,10,0,5,0,15",
        "Contact,< 1 Month,1 Month,2 Months,Older,Total\nHazel,10,0,5,0,15",
        "Date,Customer,Current,1-30,31-60,Over 60,Total\n2026-03-31,Hazel,10,0,5,0,15",
        "Date,Account,Journal no,Description,Debit,Credit,Balance\n2026-03-02,Sales,J1,Hazel,,10,-10",
        "Nominal Activity\nDate,Type,Name,Amount\n2026-03-02,Bill,Hazel,10",
    ] {
        assert_holds(&findings(&read(&format!("== a.csv\n{text}")).unwrap()), &["Not read", "Aging Detail"]);
    }
}

#[test]
fn only_a_total_of_the_reported_figure_agrees() {
    for (text, wanted) in [
        ("Customer,Date,Amount,Outstanding/A,@,100,40/Total,,100,", "receivables 1 40.00 untotalled"),
        ("Customer,Date,Amount,Outstanding/A,@,100,40/Total,,100,40", "receivables 1 40.00 ties"),
        ("Customer,Date,Amount,Paid/A,@,100,60/Total,,100,60", "receivables 1 40.00 ties"),
        ("Total outstanding,40/Customer,Date,Amount,Outstanding/A,@,100,40", "receivables 1 40.00 ties"),
        (",,Total,55/Customer,Date,Amount,Outstanding/A,@,100,40", "receivables 1 40.00 15.00"),
    ] {
        let bytes = text.replace('/', "\n").replace('@', "2026-03-02");
        assert_eq!(
            super::exports::summary(&super::exports::inspected("a.csv", bytes.as_bytes())),
            wanted,
            "{text}"
        );
    }
}

#[test]
fn pounds_survive_windows_1252() {
    let company = "name = 'Example Ltd'\ncurrency = 'GBP'\nas_of = 2026-03-31";
    let bytes = b"Customer,Date,Amount\nHazel,2026-03-02,\xa3120.50";
    let books = read_bytes(&[("company.toml", company.as_bytes()), ("a.csv", bytes)], &options()).unwrap();
    assert_eq!(total(&books).to_string(), "120.50");
}

#[test]
fn a_cell_has_a_limit_in_every_kind_of_file() {
    let name = "x".repeat(32_768);
    for file in ["receivables.csv", "a.csv"] {
        assert_refused(
            &format!("== {file}\ninvoice,customer,issued,amount\n1,{name},2026-03-02,5"),
            &["line 2", "32,767"],
        );
    }
}

#[test]
fn a_tables_name_does_not_change_how_its_cells_are_read() {
    for file in ["receivables.csv", "a.csv"] {
        for (settings, rows, wanted) in [
            ("date_order = 'dmy'\n", "1;A;03/16/2026;04/02/2026;5", "1 2026-04-02 5"),
            ("date_order = 'dmy'\n", "1;A;03/02/2026;04/02/2026;5", "1 2026-02-04 5"),
            ("", "1;A;16-03-26;02-04-26;5", "1 2026-04-02 5"),
            ("decimal_mark = '.'\n", "1;A;2026-03-02;2026-04-02;1.234,50", "1 2026-04-02 1234.5"),
        ] {
            let books =
                read(&format!("{settings}== {file}\ninvoice;customer;issued;due;amount\n{rows}")).unwrap();
            assert_eq!(super::documents(books.receivables.as_ref()), wanted, "{file}");
        }
        assert_refused(
            &format!("== {file}\ninvoice;customer;issued;due;amount\n1;A;26-03-16;26-04-02;5"),
            &["date_order"],
        );
    }
}
