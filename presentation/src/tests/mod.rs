mod sample;

use wco_ledger::{Finding, FindingCode, Line, Money};
use wco_report::{Author, Cycle, Inventory, Payables, Receivables, Report};

use crate::html_report;
use sample::{SAMPLE, dip, sample, usd, without_accounts, without_steps};

fn page(edit: impl FnOnce(&mut Report)) -> String {
    let mut report = sample("");
    edit(&mut report);
    let html = html_report(&report).unwrap();
    assert!(!html.contains("NaN") && !html.contains("inf%"));
    html
}

/// The edited sample's page must read each of `shown`, and none of `hidden`.
#[track_caller]
fn check(edit: impl FnOnce(&mut Report), shown: &[&str], hidden: &[&str]) {
    let html = page(edit);
    let (_, body) = html.split_once("<main>").unwrap();
    let pieces = body.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let text = pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    shown.iter().for_each(|words| assert!(text.contains(words), "`{words}` is not in: {text}"));
    hidden.iter().for_each(|words| assert!(!text.contains(words), "`{words}` is in: {text}"));
}

#[test]
fn shows_the_reports_figures() {
    let shown = [
        "59.7 68 −8.3",
        "250,000 3,250,000 Future sales 50,000",
        "Intra-week low 1,000,000 1,000,000 1,000,000 1,000,000 1,000,000 1,000,000 400,000",
        "7 15 May 400,000 100,000 Payroll $100,000 Cleared",
        "Cycle today 73.3 1 Chase overdue invoices Exploring −4.2 140,000 11,200 0 With every step 69.1",
        "Days sales outstanding 59.7 days",
        "7.55 out of 10",
        "Invoices to chase first 1 of 1,200",
        "90,000.50",
        "12 calls used 34,500 tokens",
        "The best simple method, “paid on the due date”, missed by 40%.",
        "This forecast 18.0% −9.0%",
        "Fir Castings B-77 5,000 2 Apr 2026 10 Apr 2026 usually paid 8 days late",
        "since the learned model did no better",
        "7 250,000 50,000 150,000 50,000 800,000 to 1,200,000 62%",
    ];
    check(|_| (), &shown, &["—", "Demonstration", "Incomplete", "Not saved"]);
}

#[test]
fn every_outside_text_is_shown_and_stays_text() {
    let html = html_report(&sample("<script>'&")).unwrap();
    for (text, _) in SAMPLE.split('«').filter_map(|rest| rest.split_once('»')) {
        assert!(html.contains(&format!("&#60;script&#62;&#39;&#38;{text}")), "{text}");
    }
    for loader in ["<script", "<link", "src=", "url(", "@import", "http:", "https:"] {
        assert!(!html.contains(loader), "{loader}");
    }
}

#[test]
fn the_verdict_follows_the_low_point() {
    for (low, lift, verdict) in [
        (600_000, 0, "stay above the minimum for all 13 weeks."),
        (600_000, 0, "at $600,000, which is $100,000 above the minimum."),
        (400_000, 100_000, "falls under the minimum in week 7 unless we act. The roadmap closes the gap."),
        (400_000, 99_999, "in week 7, and the roadmap alone does not close the gap."),
        (400_000, 99_999, "becomes $499,999, which is $1 under the minimum. Week 7 is at risk."),
        (-5, 0, "Cash runs out in week 7"),
        (-5, 0, "just before is Payroll ($100,000)."),
        (-5, 0, "The credit facility has $750,000 available"),
    ] {
        check(|report| dip(report, low, lift), &[verdict], &[]);
    }
    let thin_margin = |report: &mut Report| {
        dip(report, 600_000, 0);
        report.forecast.weeks[8].bands.closing_cash.p10 = Some(usd(450_000));
    };
    check(thin_margin, &["but with little room", "week 9 closes under $450,000"], &[]);
    check(without_steps, &["under the minimum in week 7.", "no step"], &["roadmap closes", "Cleared"]);
}

#[test]
fn a_one_off_loss_is_stated_beside_the_gains() {
    let loss = |report: &mut Report| {
        report.roadmap.one_off_profit = usd(-30_000);
        report.recommendations[0].one_off_profit = usd(-30_000);
    };
    check(
        loss,
        &["raise yearly profit by $11,200. They book $30,000 of one-time costs.", "11,200 0 −30,000"],
        &[],
    );
    check(|_| (), &[], &["One-time cost", "one-time cost"]);
}

#[test]
fn the_heading_says_what_kind_of_report_it_is() {
    check(|report| report.demo = true, &["Demonstration."], &[]);
    check(|report| report.incomplete = true, &["Incomplete."], &[]);
    check(|report| report.saved = false, &["Not saved."], &["wco explain"]);
    check(|report| report.model = None, &["Advice by rules, with no model"], &["tokens"]);
    check(|report| report.recommendations[0].author = Author::Rules, &["was asked, but wrote none"], &[]);
    check(|report| report.roadmap.steps.clear(), &["Not counted in the roadmap"], &[]);
}

#[test]
fn a_missing_figure_is_a_dash_with_its_reason() {
    check(
        without_accounts,
        &["Cash today — Needs bank balances", "Net cash flow"],
        &["Closing cash", "stay above"],
    );
    let without_payables = |report: &mut Report| {
        report.payables = Payables::default();
        (report.ccc.dpo, report.ccc.ccc, report.roadmap.target_ccc) = (None, None, None);
        for week in &mut report.forecast.weeks {
            week.lines.insert(Line::OpenPayables, Money::ZERO);
        }
    };
    let shown = ["cost of goods sold — 57 —", "With every step — 140,000", "The books have no payables"];
    check(without_payables, &shown, &["Cycle today", "Open payables"]);
    check(without_payables, &["The forecast leaves out open payables: the books give none."], &[]);
}

#[test]
fn empty_books_show_no_zeros() {
    let empty = |report: &mut Report| {
        without_accounts(report);
        without_steps(report);
        (report.ccc, report.facility) = (Cycle::default(), None);
        (report.receivables, report.payables) = (Receivables::default(), Payables::default());
        (report.inventory, report.backtest, report.forecast.timing) =
            (Inventory::default(), None, Vec::new());
        report.forecast.weeks.iter_mut().for_each(|week| week.lines.clear());
    };
    check(
        empty,
        &["have no receivables", "have no inventory", "no expected receipts"],
        &["$0", " 0 ", " 0.0"],
    );
}

#[test]
fn long_lists_are_cut_with_a_count() {
    let long = |report: &mut Report| {
        report.findings = vec![Finding::error(FindingCode::SkippedRows, "A bad row."); 50];
        report.receivables.customers = vec![report.receivables.customers[0].clone(); 300];
    };
    check(long, &["first 40 of 50", "first 8 of 300"], &[]);
}

fn points(html: &str, class: &str) -> Vec<(f64, f64)> {
    let Some((_, rest)) = html.split_once(&format!("class=\"{class}\" points=\"")) else { return Vec::new() };
    let pairs = rest.split('"').next().unwrap().split(' ').map(|pair| pair.split_once(',').unwrap());
    pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
}

#[test]
fn the_cash_chart_puts_each_figure_on_one_scale() {
    // The axis runs from 0 at the foot to 1,200,000 at the top, and day 45 is 49.45% of the way across.
    let html = page(|report| dip(report, 300_000, 120_000));
    let (base, band) = (points(&html, "base"), points(&html, "band"));
    assert_eq!([base[0], base[45], base[91]], [(0.0, 16.67), (49.45, 75.0), (100.0, 16.67)]);
    assert_eq!(points(&html, "roadmap")[45], (49.45, 65.0));
    assert_eq!([band[91], band[92]], [(100.0, 0.0), (100.0, 33.33)]);
    assert!(html.contains(r#"<circle cx="49.45%" cy="75%""#));
    assert!(html.contains(r#"class="minimum" x2="100%" y1="58.33%""#));
    assert!(html.contains(r#"<rect class="risk" x="46.15%" width="7.7%""#));
}

#[test]
fn the_service_chart_puts_each_level_on_one_scale() {
    // Service runs from 80% to 100%, and stock from 0 to 100,000.
    let html = page(|_| ());
    assert_eq!(points(&html, "average"), [(0.0, 40.0), (75.0, 20.0), (95.0, 0.0)]);
    assert_eq!(points(&html, "safety"), [(0.0, 80.0), (75.0, 60.0), (95.0, 40.0)]);
    check(|_| (), &["$80,000 at 95%", "99% 60,000 100,000 20,000", "AZ* Excess", "1,673 4,500"], &[]);
    check(|report| report.inventory.service_curve.clear(), &[], &["service level"]);
}

#[test]
fn the_cash_line_stays_inside_its_band_and_the_plot() {
    for low in [0, -1, 999_999, -3_000_000, -Money::LIMIT] {
        let html = page(|report| dip(report, low, Money::LIMIT));
        let (base, band) = (points(&html, "base"), points(&html, "band"));
        for (day, (_, y)) in base.into_iter().enumerate() {
            let (top, foot) = (band[day].1, band[183 - day].1);
            assert!(0.0 <= top && top <= y && y <= foot && foot <= 100.0, "{low} on day {day}");
        }
    }
    assert_eq!(points(&page(without_steps), "roadmap"), []);
    assert_eq!(points(&page(without_accounts), "base"), []);
}

#[test]
fn the_replay_chart_marks_a_week_outside_its_band() {
    // The axis runs from 0 to 150.
    let html = page(|_| ());
    assert_eq!(points(&html, "forecast"), [(0.0, 33.33), (100.0, 33.33)]);
    assert!(html.contains(r#"<circle class="outside" cx="0%" cy="13.33%""#));
    assert!(html.contains(r#"<circle cx="100%" cy="40%""#));
}

#[test]
fn the_collection_rates_are_stated_even_where_history_outranks_them() {
    check(|_| (), &["Collection rates"], &["date only disputed"]);
    check(
        |report| report.forecast.timing[0].side = wco_ledger::Side::Receivable,
        &["Collection rates", "date only disputed"],
        &[],
    );
}
