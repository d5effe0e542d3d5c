//! Other systems' exports. Every fixture is invented, from descriptions of those systems.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wco_ledger::{Books, SourceFile};
use wco_report::Inspection;

use super::{COMPANY, assert_holds, assert_refused, documents, findings, options, read, read_bytes};
use crate::export::layout::{BUILT_IN, FILES};
use crate::{inspect, starter};

/// Its layout, its file's name, what it must come to and whom or what it names; then its text.
pub fn fixtures() -> impl Iterator<Item = ([&'static str; 4], &'static str)> {
    include_str!("exports.txt").split("== ").skip(1).map(|part| {
        let (head, text) = part.split_once('\n').unwrap();
        (head.split('|').map(str::trim).collect::<Vec<_>>().try_into().unwrap(), text)
    })
}

pub fn inspected(name: &str, bytes: &[u8]) -> Inspection {
    let (mut found, fault) = inspect(&SourceFile { name: name.into(), bytes: bytes.into() }, &[]).unwrap();
    assert!(fault.is_none(), "{name}: {}", fault.unwrap());
    found.remove(0)
}

pub fn summary(it: &Inspection) -> String {
    let tie = it
        .difference
        .map_or("untotalled".to_owned(), |it| if it.is_zero() { "ties".to_owned() } else { it.to_string() });
    format!("{} {} {} {tie}", it.kind, it.rows, it.balance.map_or("-".to_owned(), |it| it.to_string()))
}

fn subjects(books: &Books) -> String {
    let plain = |amount: wco_ledger::Money| amount.decimal().normalize();
    let ledgers = [&books.receivables, &books.payables].into_iter().flatten();
    let mut names: Vec<_> =
        ledgers.flat_map(|it| it.parties.iter().map(|(_, name)| name.to_owned())).collect();
    names.extend(books.orders.iter().map(|it| it.party.clone()));
    names.extend(books.stock.iter().flat_map(|it| &it.items).map(|it| it.sku.to_string()));
    names.extend(
        books.financials.iter().map(|it| format!("{} {} {}", it.month, plain(it.revenue), plain(it.cogs))),
    );
    names.extend(books.accounts.iter().map(|it| format!("{} {}", it.name, plain(it.balance))));
    names.dedup();
    names.join("; ")
}

#[test]
fn every_layout_reads_its_fixture_to_its_total_in_any_encoding() {
    assert_eq!(BUILT_IN.len(), FILES.len());
    assert!(FILES.iter().all(|(name, _)| fixtures().any(|([layout, ..], _)| layout == *name)));
    let mut faults = Vec::new();
    for ([layout, name, total, named], text) in fixtures() {
        let wanted = &BUILT_IN[FILES.iter().position(|(name, _)| *name == layout).unwrap()].name;
        let utf16: Vec<u8> = format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [text.as_bytes(), &utf16, &encoding_rs::WINDOWS_1252.encode(text).0] {
            let found = inspected(name, bytes);
            let books = read_bytes(&[("company.toml", COMPANY.as_bytes()), (name, bytes)], &options())
                .map_err(|it| it.to_string());
            let read = (found.layout.as_ref(), summary(&found), books.as_ref().map(subjects));
            if read != (Some(wanted), total.to_owned(), Ok(named.to_owned())) {
                faults.push(format!("{layout}: {read:?} {:?}", found.findings));
                break;
            }
            let rows = text.lines().filter(|line| line.contains(char::is_alphanumeric)).count();
            assert_eq!(found.tally.details + found.tally.structure + found.tally.left_out, rows, "{layout}");
            let owed = books.iter().flat_map(|it| [&it.receivables, &it.payables]).flatten();
            owed.for_each(|it| {
                assert_eq!(Some(it.open().map(|(_, it)| it.open).sum()), found.balance, "{layout}")
            });
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

const HEAD: &str = "Customer,Invoice no,Invoice date,Due date,Amount\n";
const ONE: &str = "Alder,1,2026-03-02,2026-04-01,100\n";
const TWO: &str = "Alder,2,2026-03-03,2026-04-02,50\n";
const SAP: &str =
    "Customer,DocumentNo,Type,Doc. Date,Net due dt,Amt in loc.cur.,Clearing,Clrng doc.,Inv. ref.\n";

#[test]
fn files_are_tied_out_and_set_against_each_other() {
    let (one, both) = ("1 2026-04-01 100", "1 2026-04-01 100; 2 2026-04-02 50");
    let cases: [(String, &str, &[&str]); 13] = [
        (format!("== a.csv\n{HEAD}{ONE}{TWO}Total,,,,150"), both, &[]),
        (
            format!("== receivables.csv\ncustomer,invoice,issued,due,amount\n{ONE}{TWO}Total,,,,150"),
            both,
            &[],
        ),
        (format!("== receivables.csv\n{HEAD}{ONE}"), one, &[]),
        (
            format!("== a.csv\n{HEAD}{ONE}Total,,,,150.25"),
            one,
            &["unreconciled: Unreconciled by 50.25", "a.csv"],
        ),
        (format!("== a.csv\n{HEAD}{ONE}Total Alder,,,,90"), one, &["Unreconciled by −10.00"]),
        (
            format!("[control]\nreceivables = 120\n== a.csv\n{HEAD}{ONE}"),
            one,
            &["Unreconciled by $20.00", "$120.00"],
        ),
        (format!("[control]\nreceivables = 100\n== a.csv\n{HEAD}{ONE}"), one, &[]),
        (format!("== a.csv\n{HEAD}{ONE}== b.csv\n{HEAD}{ONE}{TWO}"), both, &["`b.csv` replaces `a.csv`"]),
        (format!("== a.csv\n{HEAD}{ONE}== b.csv\n{HEAD}{ONE}"), one, &["`b.csv` is a copy of `a.csv`"]),
        (
            format!("== a.csv\nAs of 24 Mar 2026\n{HEAD}{ONE}{TWO}== b.csv\nAs of 31 Mar 2026\n{HEAD}{ONE}"),
            one,
            &["`b.csv` replaces `a.csv`"],
        ),
        (
            format!("== a.csv\nAs of 24 Mar 2026\n{HEAD}{ONE}== notes.csv\nto,do\n"),
            one,
            &["dates_differ", "a.csv is of 24 Mar 2026", "Not read: `notes.csv`"],
        ),
        (
            format!(
                "== a.csv\n{SAP}7,1,RV,2026-01-05,2026-02-04,100,,,\n7,2,DZ,2026-03-02,2026-03-02,-30,,,1"
            ),
            "1 2026-02-04 70",
            &[],
        ),
        (
            format!(
                "== a.csv\n{SAP}7,1,RV,2026-01-05,2026-02-04,100,2026-03-02,2,\n7,2,DZ,2026-03-02,2026-04-01,30,,,"
            ),
            "1 2026-02-04 0 paid 2026-03-02; 2 2026-02-04 30",
            &[],
        ),
    ];
    for (fixture, wanted, words) in cases {
        let books = read(&fixture).expect(&fixture);
        assert_eq!(documents(books.receivables.as_ref()), wanted, "{fixture}");
        assert_holds(&findings(&books), words);
    }
}

#[test]
fn what_could_be_misread_is_refused() {
    for (rows, words) in [
        ("Alder,1,02/03/2026,04/05/2026,100", &["a.csv line 2", "02/03/2026", "date_order"][..]),
        ("Total Energy,1,,,100", &["a.csv line 2, column Invoice date", "is empty"]),
        ("Alder,1,2026-03-02,,100\nBirch,,,,70", &["a.csv line 3", "is empty"]),
        ("Alder,1,2026-03-02,,lots", &["column Amount", "`lots`"]),
        ("Alder,1,2026-03-02,,", &["column Amount", "is empty"]),
        ("Alder,1,2026-03-02,,1,000.00", &["past the last column"]),
        ("Alder,1,2026-03-02,,£100", &["is not in USD"]),
        (",1,2026-03-02,,100", &["a.csv line 2", "is empty"]),
    ] {
        assert_refused(&format!("== a.csv\n{HEAD}{rows}"), words);
    }
    assert_refused("== a.csv\nCustomer;Date;Amount\nAlder;2026-03-02;1.234", &["`1.234`", "decimal_mark"]);
    assert_refused(
        "== a.csv\nCustomer,Date,Amount,Amount\nAlder,2026-03-02,5,6",
        &["columns 3 and 4", "`Amount`"],
    );
    assert_refused("== a.layout.toml\n[columns]\nisued = ['When']", &["a.layout.toml", "is it `issued`?"]);
    assert_refused(&format!("== a.csv\n{}", "a,".repeat(1001)), &["limit of 1,000 columns"]);
}

#[test]
fn a_starter_layout_is_harmless_until_it_is_filled_in() {
    let file = "Client,Raised,\"Sum, net\"\nAlder,2026-03-02,100\n";
    let starter = starter::guessed(&inspected("a.csv", file.as_bytes()).headers);
    let with = |layout: &str| read(&format!("== a.csv\n{file}== a.layout.toml\n{layout}")).unwrap();
    assert_holds(&findings(&with(&starter)), &["Not read: `a.csv`"]);
    let filled = starter
        .replace("# issued = [\"\"]", "issued = ['Raised']")
        .replace("# amount = [\"\"]", "amount = [3]");
    assert_eq!(documents(with(&filled).receivables.as_ref()), " 2026-03-02 100");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_damage_to_a_file_causes_a_panic(
        which: prop::sample::Index,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "[-0-9,;.:/<>|\"\n é*CD]{0,6}|Total|9{30}"), 1..5),
    ) {
        let all: Vec<_> = fixtures().map(|(_, text)| text).chain(super::banks::FILES).collect();
        let mut bytes = which.get(&all).as_bytes().to_vec();
        for (at, removed, added) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed), added.bytes());
        }
        if let Err(error) = read_bytes(&[("company.toml", COMPANY.as_bytes()), ("a.csv", &bytes)], &options()) {
            prop_assert!(error.to_string().contains("a.csv"), "{error}");
        }
    }
}

#[test]
fn home_made_sheets_come_to_what_their_makers_meant() {
    for (name, text, wanted) in [
        ("a", "Supplier,Date,Amount,Type/A,@,100,Bill/A,@,40,Vendor Credit", "payables 2 60.00 untotalled"),
        ("a", "Customer,Date,Amount,D-C/A,@,100,Dr/A,@,40,Cr", "receivables 2 60.00 untotalled"),
        (
            "a",
            "Supplier,Date,Amount,Status,Payment date/A,@,100,Unpaid,2026-03-27",
            "payables 1 100.00 untotalled",
        ),
        ("a", "Customer,Date,Amount,Paid?/A,@,100,Y/B,@,7,N", "receivables 2 7.00 untotalled"),
        ("a", "Customer,Date,Amount,Paid/A,@,100,@/B,@,7,", "receivables 2 7.00 untotalled"),
        ("a", "Customer,Date,Amount,Paid/A,@,100,40", "receivables 1 60.00 untotalled"),
        ("a", "Customer,Date,Amount,VAT,Total incl VAT/A,@,100,20,120", "receivables 1 120.00 untotalled"),
        (
            "a",
            "Customer,Invoice,Date,Amount/A,1,@,100/B,2,@,200/Total,2,,300/Of which overdue,,,100",
            "receivables 2 300.00 ties",
        ),
        ("a", "Customer,Date,Amount/Alder,,30/,@,10/,@,20/Birch,,5/,@,5", "receivables 3 35.00 ties"),
        (
            "payables",
            "Customer Solutions Ltd/Name,Customer no,Date,Amount/A,K-77,@,100",
            "payables 1 100.00 untotalled",
        ),
        ("ar", "Name,Date,Amount,Type/A,@,100,Receivable/B,@,200,Payable", "unknown 0 - untotalled"),
        (
            "a",
            "Receivables/Name,Date,Amount/A,@,100/Payables/Name,Date,Amount/B,@,200",
            "unknown 0 - untotalled",
        ),
        (
            "a",
            "Accounts Receivable ledger/Date,Description,Debit,Credit,Balance/@,Sales,500,,9500",
            "unknown 0 - untotalled",
        ),
        ("a", "SKU,Qty,Unit cost,Value/A,10,5,50/B,20,5,100/Total stock,30,,160", "inventory 2 150.00 10.00"),
        ("a", "SKU,Qty,Unit cost,Value/A,10,5,50/B,20,5,100/Fasteners,30,,150", "inventory 2 150.00 ties"),
    ] {
        let bytes = text.replace('/', "\n").replace('@', "2026-03-02");
        assert_eq!(summary(&inspected(&format!("{name}.txt"), bytes.as_bytes())), wanted, "{text}");
    }
    let noted =
        read("== ar.csv\nDate,Invoice,Amount\nAlder\nTel 555 1234\n2026-03-02,1,300\nTotal Alder,,300")
            .unwrap();
    assert_eq!(subjects(&noted), "Alder");
    let blank = read("== a.csv\nCustomer,Invoice,Date,Amount,Outstanding\nAlder,1,2026-03-02,300,").unwrap();
    assert_holds(&findings(&blank), &["blank_open_amount"]);
    assert_refused(&format!("== a.csv\n{HEAD}{ONE}Cedar,,,,100"), &["a.csv line 3", "is empty"]);
    assert_refused(&format!("== a.csv\n{HEAD}Opening balance,,,,500\n{ONE}"), &["a.csv line 2", "is empty"]);
    assert_refused(&format!("== a.csv\nAll amounts in EUR\n{HEAD}{ONE}"), &["is not in USD"]);
}
