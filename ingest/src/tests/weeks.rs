//! A second week's files beside the first's. The cases are in `weeks.txt`.

use wco_ledger::{Books, Level, Side};

use crate::{Error, parse_text};

/// Each case is its name, lines of what must hold, any settings, and its files. In what must hold, `+ ` starts
/// words that the outcome has and `- ` words that it lacks. Books are of 31 March 2026, unless they are `undated`.
#[test]
fn files_replace_join_or_ask_whatever_their_order() {
    let mut faults = Vec::new();
    for case in include_str!("weeks.txt").split("\n# ").skip(1) {
        let mut parts = case.split("\n== ");
        let head: Vec<_> = parts.next().unwrap().lines().collect();
        let date = head.iter().find(|it| it.starts_with("as_of") || **it == "undated");
        let date = date.map_or("as_of = 2026-03-31", |it| it.trim_start_matches("undated"));
        let company = format!("name = 'Example Mfg'\ncurrency = 'USD'\n{date}");
        let mut files: Vec<_> = parts.map(|part| part.split_once('\n').unwrap()).collect();
        files.push(("company.toml", &company));
        for _ in 0..2 {
            let found = outcome(parse_text(&files));
            let is_wrong = |line: &&&str| match line.split_at_checked(2) {
                Some(("+ ", words)) => !found.contains(words),
                Some(("- ", words)) => found.contains(words),
                _ => false,
            };
            if let Some(line) = head.iter().find(is_wrong) {
                faults.push(format!("{}: {line}\n{found}", head[0]));
                break;
            }
            files.reverse();
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn stored_weeks_join_those_that_the_files_hold() {
    let week =
        |day: &str, party: &str| format!("As of {day}\n{party},Invoice,Date,Amount\nAlder,1,2026-03-02,100");
    let read = |files: &[(&str, &str)]| parse_text(files).unwrap();
    let [old, new] = ["2026-03-24", "2026-03-31"].map(|day| week(day, "Customer"));
    let mut books = read(&[("a.csv", &old), ("b.csv", &new)]);
    let stored = ["2026-03-24", "2026-03-17"].map(|day| {
        let books = read(&[("a.csv", &week(day, "Supplier"))]);
        wco_ledger::Snapshot::of(Books { as_of: day.parse().unwrap(), ..books }).into()
    });
    books.add_earlier(stored);
    assert_eq!(
        earlier(&books),
        [
            "earlier 2026-03-17 payables 100",
            "earlier 2026-03-24 receivables 100",
            "earlier 2026-03-24 payables 100"
        ]
    );
}

fn plain(amount: wco_ledger::Money) -> String {
    amount.decimal().normalize().to_string()
}

fn earlier(books: &Books) -> Vec<String> {
    let ledgers = books.earlier.iter().flat_map(|it| Side::BOTH.map(|side| (it, side)));
    let line = |(snapshot, side): (&std::sync::Arc<wco_ledger::Snapshot>, Side)| {
        let open = snapshot.ledger(side)?.documents.iter().map(|it| it.open).sum();
        Some(format!("earlier {} {} {}", snapshot.as_of, side.table().name(), plain(open)))
    };
    ledgers.filter_map(line).collect()
}

/// A line for each fact, ending in `;`.
fn outcome(read: Result<Books, Error>) -> String {
    let books = match read {
        Ok(books) => books,
        Err(error) => return format!("stops: {error}"),
    };
    let or_none = |text: Option<String>| text.unwrap_or("none".to_owned());
    let mut lines =
        vec![format!("as of {}", books.as_of), format!("cash {}", or_none(books.opening_cash().map(plain)))];
    for slot in &books.slots {
        let mut files = slot.files.clone();
        files.sort();
        let replaced = slot.replaced.iter().map(|it| format!(" over {}", it.name));
        lines.push(format!(
            "{}{} {} in {} rows of {} from {}{}",
            slot.kind.label(),
            slot.account.as_ref().map(|it| format!(" {it}")).unwrap_or_default(),
            or_none(slot.total.map(plain)),
            slot.rows,
            or_none(slot.as_of.map(|it| it.to_string())),
            files.join(" and "),
            replaced.collect::<String>()
        ));
    }
    lines.extend(earlier(&books));
    lines.extend(
        books
            .financials
            .iter()
            .map(|it| format!("{} {:?} {} {}", it.month, it.kind, plain(it.revenue), plain(it.cogs))),
    );
    for month in &books.profit_and_loss {
        let own = month.lines.iter().map(|it| format!("{:?} {} {}", it.section, it.name, plain(it.amount)));
        lines.push(format!(
            "{}: {}, net {}",
            month.month,
            own.collect::<Vec<_>>().join(", "),
            plain(month.net_income())
        ));
    }
    if let Some(sheet) = &books.balance_sheet {
        let balances =
            [sheet.receivables, sheet.payables, sheet.inventory, sheet.cash].map(|it| or_none(it.map(plain)));
        lines.push(format!("balances {}", balances.join(" ")));
        let term = |is_current| if is_current { "current" } else { "long" };
        lines.extend(
            sheet.debt.iter().map(|it| format!("{:?} {} {}", it.kind, term(it.is_current), plain(it.amount))),
        );
    }
    for finding in books.findings.iter().filter(|it| !it.code.is_missing_table()) {
        let level = if finding.level == Level::Info { "note" } else { "warns" };
        lines.push(format!("{level} {}: {}", finding.code, finding.message));
    }
    lines.iter().map(|line| format!("{line};\n")).collect()
}
