//! Prices on seeded companies with a learned history, two entities and tax.
//!
//! Each company's habits are known, so what an edit is worth can be worked out from its rows without the engine.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wco_ledger::{
    Action, Date, Edit, Line, Money, OnBusiness, OnDocument, OnOrder, PartyId, Share, Side, SourceFile,
};
use wco_report::{HistoryLevel, Week};

use super::{Run, days_ago, run};
use crate::{Analysis, suppose};

const TAX: f64 = 1.2;
/// With tax, for each party on each day of the year.
const DAILY: f64 = 1_200.0;
const CUSTOMERS: [&str; 3] = ["Alder", "Birch", "Cedar"];
const SUPPLIERS: [&str; 3] = ["Oak", "Elm", "Fir"];

#[derive(Clone, Debug)]
struct Company {
    /// Each party's terms and days late, customers first.
    habits: [(i32, i32); 6],
    /// Suppliers are paid on the first 27th on or after their day.
    has_monthly_run: bool,
    settings: &'static str,
}

fn companies() -> impl Strategy<Value = Company> {
    let habit = (prop::sample::select(&[30, 45, 60][..]), -12..30);
    let settings = prop::sample::select(
        &[
            "",
            "payment_runs = ['thursday']",
            "[tax]\nperiod = 'monthly'\ndays_to_pay = 10",
            "[tax]\nperiod = 'quarterly'\ndays_to_pay = 37\n[facility]\nlimit = 500000\ndrawn = 90000\ninterest_rate = 0.1",
        ][..],
    );
    (prop::array::uniform6(habit), any::<bool>(), settings)
        .prop_map(|(habits, has_monthly_run, settings)| Company { habits, has_monthly_run, settings })
}

impl Company {
    /// A document every other day from each party, and a much larger one from the subsidiary.
    fn ledger(&self, side: Side) -> String {
        let (column, names, habits) = match side {
            Side::Receivable => ("customer", CUSTOMERS, &self.habits[..3]),
            Side::Payable => ("supplier", SUPPLIERS, &self.habits[3..]),
        };
        let mut rows = format!("invoice,{column},issued,due,amount,paid_on,entity\n");
        for issued in days_ago(279).through(days_ago(0)).step_by(2) {
            let own = names.into_iter().zip(habits).map(|(name, &habit)| (name, habit, 2.0 * DAILY));
            for (name, (terms, late), amount) in own.chain([("DE", (90, -20), 9_000.0)]) {
                let usual = issued + terms + late;
                let is_run =
                    |day: &Date| side == Side::Receivable || !self.has_monthly_run || day.day() == 27;
                let paid = usual.through(usual + 31).find(is_run).filter(|&day| day <= days_ago(0));
                let paid = paid.map(|day| day.to_string()).unwrap_or_default();
                rows += &format!("{name}{issued},{name},{issued},{},{amount},{paid},US\n", issued + terms);
            }
        }
        rows
    }

    fn run(&self) -> Run {
        let stock = "sku,on_hand,unit_cost,lead_time_days,monthly_demand,monthly_demand_sd,supplier\n\
                     BOLT,30000,10,5,12000,0,Oak\nOLD,50,10,30,0,0,Elm\nPUMP,900,100,5,100,0,DE";
        let orders = "side,order,party,date,open_amount,sku\npurchase,1,Elm,2026-05-20,7000,OLD\n\
                      purchase,2,DE,2026-05-20,400000,OLD\nsales,3,Alder,2026-04-20,3000,";
        let tables = [
            ("receivables", self.ledger(Side::Receivable)),
            ("payables", self.ledger(Side::Payable)),
            ("inventory", stock.to_owned()),
            ("orders", orders.to_owned()),
            ("accounts", "account,balance,entity\nMain,900000,US\nKonto,1000,DE".to_owned()),
        ];
        let settings = format!("sales_tax_rate = 0.2\npurchase_tax_rate = 0.2\n{}", self.settings);
        let run = run(&settings, &tables.each_ref().map(|(name, text)| (*name, text.as_str())));
        assert!(run.analysis.forecast.timing.iter().all(|it| it.level == HistoryLevel::History));
        run
    }
}

fn party(run: &Run, side: Side, name: &str) -> PartyId {
    run.analysis.books().ledger(side).unwrap().parties.find(name).unwrap()
}

fn tomorrow(action: Action) -> Edit {
    action.starting(days_ago(-1))
}

fn is_near(found: Money, expected: f64, share: f64) -> bool {
    (found.to_f64() - expected).abs() <= share * expected.abs() + 0.05
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn a_purchase_never_becomes_an_inflow(company in companies(), cost in 1_000..9_000_000_i32, days in 1..200) {
        let run = company.run();
        let engine = &run.analysis.engine;
        let cost = run.analysis.currency().round((-cost).into());
        let price = engine.plan().price(&[tomorrow(Action::Buy { cost, days })]);
        // A tax return can only take from the saving, so no day can save more than it was to pay.
        for (saved, paid) in price.daily.0.iter().zip(engine.line(Line::FuturePurchases).0) {
            prop_assert!((*saved + paid).to_f64() <= 0.02, "{saved} is saved of {paid}");
        }
        // The tax on what is not bought is no longer reclaimed, and at most a year's purchases are avoided.
        let avoided = (-cost.to_f64()).min(365.0 * 3.0 * DAILY / TAX);
        prop_assert!(is_near(price.cash_released, avoided, 0.02), "{} for {avoided}", price.cash_released);
        prop_assert!(is_near(price.cash_released, -price.inventory.to_f64(), 1e-6));
    }

    #[test]
    fn an_edit_that_only_moves_cash_sums_to_nothing(company in companies(), percent in 1..=100_u32, days in 1..120) {
        let run = company.run();
        let (engine, books) = (&run.analysis.engine, run.analysis.books());
        let open = |side| engine.open(side).map(|it| it.document).collect::<Vec<_>>();
        let on_open = |side, effect| vec![Action::Documents { side, documents: open(side), effect }];
        let on_orders = |side, effect| vec![Action::Orders { side, orders: books.orders_with(side, None).collect(), effect }];
        for actions in [
            on_open(Side::Receivable, OnDocument::Chase { days: days / 8 }),
            on_open(Side::Receivable, OnDocument::Delay { days }),
            on_open(Side::Payable, OnDocument::PayWhenDue { limit_days: 60 }),
            on_orders(Side::Receivable, OnOrder::Delay { days }),
            on_orders(Side::Payable, OnOrder::Defer { days }),
            open(Side::Payable).into_iter().map(|bill| Action::PayBill { bill, discount: Money::ZERO }).collect(),
        ] {
            let edits: Vec<_> = actions.into_iter().map(|it| tomorrow(it).scaled(Share::percent(percent))).collect();
            let price = engine.plan().price(&edits);
            for cash in [price.cash_released, price.cash_by(days_ago(-365))] {
                prop_assert!(is_near(cash, 0.0, 0.0), "{cash} from {:?}", edits[0]);
            }
        }
    }

    #[test]
    fn released_cash_is_where_the_change_in_flows_comes_to_rest(company in companies()) {
        let run = company.run();
        let record = run.record();
        prop_assert!(record.steps.len() >= 3);
        for (step, advice) in record.steps.iter().zip(run.recommendations()) {
            let (weeks, year) = (step.weekly_cash.iter().copied().sum::<Money>(), step.milestone_cash[3]);
            prop_assert!(is_near(year, step.cash_released.to_f64(), 0.0), "{}: {year} in a year", advice.key);
            let last_day = run.entry(&advice.key).unwrap().advice.lever.price.daily.0[90];
            prop_assert_eq!(step.milestone_cash[2], weeks - last_day);
            for (milestone, &cash) in record.milestones.iter().zip(&step.milestone_cash) {
                let is_at_rest = milestone.date < advice.complete || is_near(cash, step.cash_released.to_f64(), 0.011);
                prop_assert!(is_at_rest, "{}: {cash} on {}", advice.key, milestone.date);
            }
            prop_assert!(advice.worklist.items.iter().all(|it| it.name != "DE" && it.name != "PUMP"), "{}", advice.key);
        }
        // 70% of the one outside order, less its fee, and none of its tax.
        prop_assert!(is_near(run.entry("cancel_orders").unwrap().advice.lever.price.cash_released, 4_410.0, 0.0));
    }

    #[test]
    fn a_scenario_and_a_lever_that_say_the_same_give_the_same_flows(company in companies(), at in 0..6_usize, days in 20..90) {
        let run = company.run();
        let (side, noun, name) = match at {
            0..3 => (Side::Receivable, "customer", CUSTOMERS[at]),
            _ => (Side::Payable, "supplier", SUPPLIERS[at - 3]),
        };
        let effect = OnBusiness::Terms { now: 0..=i32::MAX, days };
        let lever = tomorrow(Action::Business { side, parties: Some(vec![party(&run, side, name)]), effect });
        let price = run.analysis.engine.plan().price(&[lever]);

        let text = format!("[[change]]\nkind = '{noun}_terms'\n{noun} = '{name}'\nto_days = {days}");
        let books = run.analysis.books().clone();
        let scenario = wco_ingest::parse_scenario(&SourceFile { name: "case.toml".into(), bytes: text.into() }, &books);
        let supposed = Analysis::of(Arc::new(suppose(books, scenario.unwrap()))).forecast.weeks;
        let gain = |(after, before): (&Week, &Week)| after.net - before.net;
        prop_assert_eq!(supposed.iter().zip(&run.analysis.forecast.weeks).map(gain).collect::<Vec<_>>(), price.daily.weekly());

        // A day's business is tied up for each day of credit.
        let tied_up = DAILY * f64::from(days - company.habits[at].0);
        let expected = if side == Side::Receivable { -tied_up } else { tied_up };
        prop_assert!(is_near(price.cash_released, expected, 0.06), "{} for {expected}", price.cash_released);
    }
}
