//! The last forecast against what happened.

use wco_ledger::{Currency, Money, words};
use wco_report::{
    Accuracy, Bridge, LineVariance, Review, Split, ToleranceTest, Variance, VarianceItem, VarianceLine,
};

use crate::parts::{Block, Cell, Columns, Emphasis, Section, Table};

/// `most` is how many items are listed under each line.
pub fn sections(review: &Review, most: usize) -> Vec<Section> {
    let (variance, currency) = (&review.variance, review.currency);
    let comments = review.comments.iter().map(|it| format!("{}: {} ({})", it.line.label(), it.text, it.by));
    let comments = (!review.comments.is_empty()).then(|| Block::Points("Comments", comments.collect()));
    let latest = summary(variance, currency).into_iter().chain(comments);
    let items = variance.lines.iter().map(|line| items(line, currency, most));
    let rolling = review
        .rolling
        .as_ref()
        .map(|it| Section::new("rolling", "Over four rolling weeks", summary(it, currency)));
    let sections = [
        Some(Section::new("variance", "Against the last forecast", latest)),
        Some(Section::new("misses", "The largest misses", items)).filter(|it| !it.is_empty()),
        review
            .bridge
            .as_ref()
            .map(|it| Section::new("bridge", "From the last forecast to this one", [bridge(it, currency)])),
        rolling,
        Some(Section::new("accuracy", "The record", [accuracy(&review.accuracy)])),
    ];
    sections.into_iter().flatten().collect()
}

pub fn period(variance: &Variance) -> String {
    let (first, last, made) = (
        words::day_and_month(variance.from + 1),
        words::date(variance.to),
        words::day_and_month(variance.from),
    );
    let kind = if variance.submitted { "the forecast submitted" } else { "the unsubmitted forecast" };
    format!("{first} to {last}, against {kind} on the books of {made}")
}

pub fn verdict(variance: &Variance) -> String {
    let sentence = |it: &ToleranceTest| {
        let way = if it.actual.abs() > it.forecast.abs() { "over" } else { "under" };
        let miss =
            it.miss.map_or(format!("of {} were not forecast", words::whole(it.actual.abs())), |miss| {
                format!("were {} {way} forecast", words::percent(miss.abs()))
            });
        let limit = if it.passes {
            String::new()
        } else {
            format!(", which fails the limit of {}", words::percent(it.allowed))
        };
        format!(" {} {miss}{limit}.", it.label())
    };
    let tested = variance.tolerance.iter().filter(|it| !(it.forecast.is_zero() && it.actual.is_zero()));
    let verdict = if variance.is_within_tolerance() { "Within" } else { "Outside" };
    format!("{verdict} tolerance.{}", tested.map(sentence).collect::<String>())
}

fn summary(variance: &Variance, currency: Currency) -> Vec<Block> {
    let (total, money) = (variance.total(), |amount: Money| words::exact_money(amount, currency));
    let lead = match total.variance() {
        miss if miss.is_zero() => "Net cash flow was as forecast.".to_owned(),
        miss => format!(
            "Net cash flow was {} {} than forecast.",
            words::money(miss.abs(), currency),
            if miss.is_negative() { "worse" } else { "better" }
        ),
    };
    let shown =
        variance.lines.iter().filter(|it| !it.items.is_empty() || it.line == VarianceLine::Unclassified);
    let rows: Vec<_> = shown.map(|it| (Some(it.line), it.split)).chain([(None, total)]).collect();
    let table = Table::of(period(variance), &rows)
        .label("Line", |it| it.0.map_or("Net cash flow", VarianceLine::label));
    let cash = variance
        .opening_cash
        .zip(variance.closing_cash)
        .map(|(from, to)| format!("Cash went from {} to {}.", money(from), money(to)));
    let transfers = variance
        .transfers
        .is_positive()
        .then(|| format!("Transfers of {} between own accounts are left out.", money(variance.transfers)));
    let table = split(table, currency, |it| it.1)
        .emphasis(|it| if it.0.is_none() { Emphasis::Total } else { Emphasis::None });
    let table = table
        .note("A positive variance is more cash.".to_owned())
        .note(cash)
        .note(transfers)
        .note(variance.notes.join(" "));
    [Block::Lead(format!("{lead} {}", verdict(variance))), table.block()]
        .into_iter()
        .chain(weeks(variance))
        .collect()
}

fn split<T>(table: Columns<'_, T>, currency: Currency, split: fn(&T) -> Split) -> Columns<'_, T> {
    type Part = fn(Split) -> Money;
    let columns: [(_, Part); 5] = [
        ("Forecast", |it| it.forecast),
        ("Actual", |it| it.actual),
        ("Variance", Split::variance),
        ("Timing", |it| it.timing),
        ("Permanent", |it| it.permanent),
    ];
    columns.into_iter().fold(table, |table, (head, amount)| {
        table.figure(head, |it| words::cents(amount(split(it)), currency))
    })
}

fn weeks(variance: &Variance) -> Option<Block> {
    let lines: Vec<_> = variance.lines.iter().filter(|it| !it.items.is_empty()).map(|it| it.line).collect();
    let table = Table::of("The variance, week by week", &lines).label("Week ending", |it| it.label());
    let table = variance.weeks.iter().fold(table, |table, week| {
        let miss = |line: &VarianceLine| week.miss(*line).map(words::whole);
        table.figure(&words::day_and_month(week.end), miss)
    });
    (variance.weeks.len() > 1).then(|| table.block())
}

fn items(line: &LineVariance, currency: Currency, most: usize) -> Block {
    let missed: Vec<_> = line
        .items
        .iter()
        .filter(|it| !it.split.variance().is_zero() || !it.split.permanent.is_zero())
        .collect();
    let name = |it: &&VarianceItem| {
        let details: Vec<_> =
            [&it.document, &it.note].into_iter().filter(|it| !it.is_empty()).map(String::as_str).collect();
        Cell::Noted(it.name.clone(), details.join(": "))
    };
    split(Table::top(line.line.label(), &missed, most).class("misses").text("Name", name), currency, |it| {
        it.split
    })
    .block()
}

fn bridge(bridge: &Bridge, currency: Currency) -> Block {
    let steps = bridge.steps.iter().map(|it| (it.label.as_str(), it.amount, false));
    let rest = [
        ("By this forecast", bridge.new_closing, true),
        ("Net flow in the days added", bridge.added_days, false),
        ("Closing cash on the last day", bridge.final_closing, true),
    ];
    let rows: Vec<_> =
        [("By the last forecast", bridge.old_closing, false)].into_iter().chain(steps).chain(rest).collect();
    Table::of(
        format!("Closing cash on {}, the last day that both cover", words::date(bridge.shared_until)),
        &rows,
    )
    .label("Step", |it| it.0)
    .figure("Cash", |it| words::cents(it.1, currency))
    .emphasis(|it| if it.2 { Emphasis::Total } else { Emphasis::None })
    .block()
}

fn accuracy(record: &[Accuracy]) -> Block {
    let miss = |it: &Accuracy, at: usize| it.tolerance.get(at)?.miss;
    let means = ["receipts", "payments"].into_iter().enumerate().filter_map(|(at, name)| {
        let misses: Vec<_> = record.iter().filter_map(|it| miss(it, at)).collect();
        let [size, bias] = [misses.iter().map(|it| it.abs()).sum::<f64>(), misses.iter().sum()]
            .map(|it| words::percent(it / misses.len() as f64));
        (misses.len() > 1).then(|| format!("The mean miss on {name} is {size}, with a bias of {bias}."))
    });
    let passes = |it: &Accuracy| it.tolerance.iter().all(|test| test.passes);
    Table::of("How each forecast did", record)
        .label("To", |it| words::date(it.to))
        .figure("Days", |it| (it.to - it.from).to_string())
        .figure("Receipts", |it| miss(it, 0).map(words::percent))
        .figure("Payments", |it| miss(it, 1).map(words::percent))
        .figure("Net variance", |it| words::whole(it.net.variance()))
        .figure("Permanent", |it| words::whole(it.net.permanent))
        .figure("Tolerance", |it| if passes(it) { "Within" } else { "Outside" })
        .emphasis(|it| if passes(it) { Emphasis::None } else { Emphasis::Alarm })
        .note(
            ["A negative miss is less cash.".to_owned()]
                .into_iter()
                .chain(means)
                .collect::<Vec<_>>()
                .join(" "),
        )
        .block()
}
