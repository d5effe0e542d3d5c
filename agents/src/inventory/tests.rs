//! Learning and the backtest, on seeded usage. The books close on Tuesday 31 March 2026.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wco_ledger::{Books, Date, Id, ItemId};
use wco_report::StockStatus;

use super::backtest::points_on;
use super::history::History;
use super::{analyse, backtest};

/// What is used on a day, from how many days ago it is and a draw between 0 and 1.
type Habit = fn(i32, f64) -> f64;

const SMOOTH: Habit = |_, draw| 80.0 + 40.0 * draw;
/// In one period of five, and now and then very much.
const LUMPY: Habit = |_, draw| if draw < 0.2 { 10.0 * (0.2 / draw).ln().powi(2) + 1.0 } else { 0.0 };
const GROWING: Habit = |ago, draw| SMOOTH(ago, draw) * (2.0 - f64::from(ago) / 700.0);
const WORKDAYS: Habit = |ago, draw| if [2, 3].contains(&(ago % 7)) { 0.0 } else { SMOOTH(ago, draw) };

#[derive(Clone, Copy, Debug)]
struct Ledger {
    habit: Habit,
    items: usize,
    lead_days: i32,
    days_between_rows: usize,
    history_days: i32,
    service_level: f64,
}

const WEEKLY: Ledger = Ledger {
    habit: LUMPY,
    items: 80,
    lead_days: 28,
    days_between_rows: 7,
    history_days: 728,
    service_level: 0.95,
};
const DAILY: Ledger = Ledger { items: 25, days_between_rows: 1, history_days: 500, ..WEEKLY };

impl Ledger {
    fn books(self) -> Books {
        self.books_on(days_ago(0))
    }

    fn books_on(self, as_of: Date) -> Books {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        let mut items = String::from("sku,on_hand,unit_cost,lead_time_days\n");
        let mut usage = String::from("sku,date,quantity\n");
        for item in 0..self.items {
            items += &format!("P{item},10,{},{}\n", 1 + item % 3, self.lead_days);
            for ago in (0..self.history_days).step_by(self.days_between_rows) {
                let quantity = (self.habit)(ago, dice.random()).round();
                usage.extend((quantity > 0.0).then(|| format!("P{item},{},{quantity}\n", days_ago(ago))));
            }
        }
        let company = format!(
            "name = 'Example Mfg'\ncurrency = 'USD'\nas_of = {as_of}\nservice_level = {}",
            self.service_level
        );
        wco_ingest::parse_text(&[
            ("company.toml", &company),
            ("inventory.csv", &items),
            ("usage.csv", &usage),
        ])
        .unwrap()
    }
}

fn days_ago(days: i32) -> Date {
    "2026-03-31".parse::<Date>().unwrap() - days
}

#[test]
fn reorder_points_reach_the_service_level_whatever_the_demand() {
    // With whether the textbook formula falls short.
    let cases = [
        (WEEKLY, true),
        (Ledger { service_level: 0.99, ..WEEKLY }, true),
        (Ledger { service_level: 0.8, habit: SMOOTH, ..WEEKLY }, false),
        (Ledger { habit: SMOOTH, ..WEEKLY }, false),
        (Ledger { habit: GROWING, ..WEEKLY }, true),
        (Ledger { habit: SMOOTH, lead_days: 10, ..DAILY }, false),
        (Ledger { habit: WORKDAYS, lead_days: 2, ..DAILY }, true),
    ];
    for (ledger, falls_short) in cases {
        let result = backtest(&ledger.books()).unwrap();
        let miss = |achieved: f64| (achieved - ledger.service_level).abs();
        let allowed = 0.01 + 0.4 * (1.0 - ledger.service_level).min(0.1);
        assert!(miss(result.ours.achieved) < allowed, "{ledger:?} {result:?}");
        assert!(!falls_short || miss(result.textbook.achieved) > allowed, "{ledger:?} {result:?}");
    }
}

#[test]
fn neither_the_weekday_nor_a_late_export_lowers_a_reorder_point() {
    // Two working days use about 200. The file ends on a Friday, a Tuesday, and three weeks before the books.
    for ago in [4, 0, -21] {
        let books = Ledger { habit: WORKDAYS, lead_days: 2, ..DAILY }.books_on(days_ago(ago));
        let total: u64 = analyse(&books).section.items.iter().filter_map(|item| item.reorder_point).sum();
        assert!((210..235).contains(&(total / DAILY.items as u64)), "{ago}: {total}");
    }
}

#[test]
fn scrambling_the_future_changes_no_past_reorder_point() {
    let points = |books: &Books, date| {
        let stock = books.stock.as_ref().unwrap();
        let items: Vec<_> = stock.items.iter().enumerate().collect();
        points_on(stock, &items, History::of(stock).on(date), 0.95)
    };
    let mut dice = ChaCha8Rng::seed_from_u64(2);
    for ledger in [Ledger { items: 25, ..WEEKLY }, Ledger { items: 8, ..DAILY }] {
        let books = ledger.books();
        for date in backtest(&books).unwrap().dates.into_iter().step_by(4) {
            let mut scrambled = ledger.books();
            let stock = scrambled.stock.as_mut().unwrap();
            for row in stock.usage.iter_mut().filter(|row| row.date > date) {
                row.item = ItemId::at(dice.random_range(0..ledger.items));
                row.date = date + dice.random_range(1..=days_ago(0) - date);
                row.quantity = dice.random_range(-900.0..500.0);
            }
            for item in &mut stock.items {
                (item.monthly_demand, item.monthly_demand_sd) = (Some(dice.random()), Some(dice.random()));
            }
            assert_eq!(points(&books, date), points(&scrambled, date), "{date}");
            assert_ne!(points(&books, days_ago(0)), points(&scrambled, days_ago(0)));

            // They are also the ones that an analysis on that day gave.
            let then = analyse(&ledger.books_on(date)).section.items;
            let replayed = points(&books, date).into_iter().map(|it| it.map(|it| it.ours as u64));
            assert!(replayed.eq(then.iter().map(|item| item.reorder_point)), "{date}");
        }
    }
}

#[test]
fn the_backtest_counts_covered_lead_times_and_what_was_left() {
    // 70 a week is a reorder point of 70, until the last week takes 71 or 60.
    let cases: [(Habit, _, _); 2] = [
        (|ago, _| if ago == 0 { 71.0 } else { 70.0 }, 0.9, 0.0),
        (|ago, _| if ago == 0 { 60.0 } else { 70.0 }, 1.0, 1.0),
    ];
    for (habit, achieved, left) in cases {
        let result =
            backtest(&Ledger { habit, items: 1, lead_days: 7, history_days: 168, ..WEEKLY }.books()).unwrap();
        assert_eq!(result.dates, (1..=10).rev().map(|weeks| days_ago(7 * weeks)).collect::<Vec<_>>());
        let ours = result.ours;
        assert_eq!((ours.achieved, ours.by_value, ours.stock_left.to_f64()), (achieved, achieved, left));
        assert_eq!((result.items, result.lead_times, result.textbook), (1, 10, ours));
    }
}

#[test]
fn a_backtest_that_cannot_run_says_what_to_supply() {
    let cases = [
        (Ledger { history_days: 0, ..WEEKLY }, "usage, with each item's past use"),
        (Ledger { lead_days: 0, ..WEEKLY }, "lead times"),
        (Ledger { history_days: 110, ..WEEKLY }, "more than 118 days of usage"),
    ];
    for (ledger, need) in cases {
        let finding = backtest(&ledger.books()).unwrap_err();
        assert!(finding.message.contains(need), "{}", finding.message);
    }
}

#[test]
fn the_report_says_whether_it_learnt_or_took_the_textbook_formula() {
    let cases = [
        (Ledger { habit: SMOOTH, ..WEEKLY }, "For 80 items, safety stock is", "is learnt for 95% service"),
        (Ledger { habit: SMOOTH, items: 1, ..WEEKLY }, "too few finished lead times", "z for 95% service"),
    ];
    for (ledger, of_section, of_item) in cases {
        let books = ledger.books();
        let study = analyse(&books);
        let facts = study.item_facts(&books, ItemId::at(0));
        assert!(facts.iter().any(|fact| fact.method.contains(of_item)), "{facts:?}");
        assert!(study.section.method.as_ref().unwrap().contains(of_section), "{:?}", study.section.method);
    }
}

#[test]
fn an_idle_item_is_dead_unless_idle_items_often_come_back() {
    let cases: [(Habit, _); 2] = [
        (|ago, draw| if ago > 400 { SMOOTH(ago, draw) } else { 0.0 }, true),
        (|_, draw| if draw < 0.02 { 5.0 } else { 0.0 }, false),
    ];
    for (habit, is_dead) in cases {
        let books = Ledger { habit, lead_days: 56, history_days: 1000, ..WEEKLY }.books();
        let (section, usage) = (analyse(&books).section, &books.stock.as_ref().unwrap().usage);
        let last_use = |at| usage.iter().filter(|row| row.item.index() == at).map(|row| row.date).max();
        let is_idle =
            |&at: &usize| last_use(at).is_some_and(|date| (days_ago(700)..days_ago(380)).contains(&date));
        let idle: Vec<_> = (0..WEEKLY.items).filter(is_idle).map(|at| section.items[at].status).collect();
        assert!(!idle.is_empty() && idle.iter().all(|&it| (it == StockStatus::Dead) == is_dead), "{idle:?}");
    }
}

#[test]
fn the_curve_rises_and_passes_through_the_items_safety_stock() {
    let section = analyse(&WEEKLY.books()).section;
    assert!(section.service_curve.is_sorted_by(|one, next| one.safety_stock < next.safety_stock));
    let at_cost =
        section.items.iter().map(|it| it.safety_stock.unwrap() as f64 * it.value.to_f64() / it.on_hand);
    let setting = section.service_curve.iter().find(|point| point.is_setting).unwrap();
    assert_eq!(setting.safety_stock.to_f64(), at_cost.sum::<f64>());
}

#[test]
fn any_number_of_threads_gives_the_same_figures() {
    let books = Ledger { items: 30, ..WEEKLY }.books();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (analyse(&books).section, backtest(&books).unwrap()))
    };
    assert_eq!(on(1), on(5));
}
