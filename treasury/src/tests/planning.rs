use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wco_ledger::Money;
use wco_report::Query;
use wco_report::treasury::{Decision, FlowKind, Plan};

use super::{EURO_IBAN, Office, TWO_ACCOUNTS, cash, order};
use crate::ask::Question;

const FACILITY: &str = "[facility]\nlimit = 500000\ninterest_rate = 0.09\n";
const PAYDAY: &str = "Wages,-200000,2026-04-15,payroll,Payroll";
const INVESTMENT: &str = "[[investment]]\naccount = 'Fund'\nrate = 0.04\ndays = 1\n";

fn steps(plan: &Plan) -> Vec<String> {
    plan.proposals.iter().map(|it| format!("{}: {}", it.action.label(), it.words())).collect()
}

fn gaps(all: &[wco_report::treasury::Gap]) -> Vec<String> {
    all.iter()
        .map(|it| it.words() + &it.claims.iter().map(|id| format!(" {id}")).collect::<String>())
        .collect()
}

/// Accounts, schedule, settings, rules and terms; then the steps, and the gaps that they leave.
type Case<'a> = ([&'a str; 3], &'a [&'a str], &'a str, &'a [&'a str], &'a [&'a str]);

#[test]
fn each_shortfall_gets_its_cheapest_cover() {
    let euros = format!("Operating,Elm,,USD,50000,,1001,\nEuro,Oak,,EUR,0,,{EURO_IBAN},");
    assert_plans(&[
        ([TWO_ACCOUNTS, "", ""], &[], "", &[], &[]),
        // Payroll is funded a day early.
        (
            [TWO_ACCOUNTS, PAYDAY, ""],
            &[],
            "",
            &["Sweep: $195,000.00 from Operating to Payroll, for 14 Apr"],
            &[],
        ),
        // The same bank is free, and the other is not.
        (
            [
                "Main,Elm,,USD,0,,1001,\nFar,Oak,,USD,900000,,1002,\nNear,Elm,,USD,90000,,1003,",
                "Rent,-50000,2026-04-08,,Main",
                "",
            ],
            &[],
            "[costs]\nother_bank = { fee = 25 }",
            &["Sweep: $50,000.00 from Near to Main, for 8 Apr"],
            &[],
        ),
        // Own cash comes before a loan, and a loan at 5% before the revolver at 9%.
        (
            [
                "Main,Elm,US,USD,0,,1001,\nSpare,Elm,US,USD,10000,,1002,\nNorth,Elm,CA,USD,30000,,1003,",
                "Rent,-50000,2026-04-08,,Main",
                FACILITY,
            ],
            &[],
            "[costs]\nintercompany_rate = 0.05",
            &[
                "Revolver draw: $10,000.00 from Revolver to Main, for 8 Apr",
                "Sweep: $10,000.00 from Spare to Main, for 8 Apr",
                "Intercompany loan: $30,000.00 from North to Main, for 8 Apr",
            ],
            &[],
        ),
        // Good Friday and Easter Monday close the euro's system.
        (
            [&euros, "Duty,-1100,2026-04-08,,Euro", ""],
            &[],
            "",
            &["Wire: €1,000.00 from Operating to Euro, for 8 Apr"],
            &[],
        ),
    ]);
}

#[test]
fn what_cannot_all_be_covered_is_covered_in_order() {
    assert_plans(&[
        (
            ["Main,Elm,,USD,0,,1001,\nSpare,Elm,,USD,30000,5000,1002,", "Rent,-50000,2026-04-08,,Main", ""],
            &[],
            "",
            &["Sweep: $25,000.00 from Spare to Main, for 8 Apr"],
            &["Main is under its floor by $25,000.00 on 8 Apr."],
        ),
        // Payroll comes before an earlier and longer gap.
        (
            [
                "Main,Elm,,USD,0,,1001,\nPayroll,Elm,,USD,0,,1002,\nSpare,Elm,,USD,200000,,1003,",
                &format!("Rent,-50000,2026-04-02,,Main\n{PAYDAY}"),
                "",
            ],
            &["minimum_cash = { account = 'Main', amount = 0 }"],
            "",
            &["Sweep: $200,000.00 from Spare to Payroll, for 14 Apr"],
            &["Main is under its floor by $50,000.00 on 2 Apr. C1"],
        ),
        // A gap of dust gets the smallest transfer.
        (
            [TWO_ACCOUNTS, "Fee,-5000.01,2026-04-08,,Payroll", ""],
            &[],
            "[desk]\nsmallest_transfer = 1000",
            &["Sweep: $1,000.00 from Operating to Payroll, for 8 Apr"],
            &[],
        ),
    ]);
}

#[test]
fn the_policy_s_claims_and_terms_shape_the_plan() {
    assert_plans(&[
        // Idle cash is invested, and back before payday.
        (
            ["Payroll,Elm,,USD,500000,,1001,\nFund,Elm,,USD,0,,1002,", PAYDAY, ""],
            &[],
            INVESTMENT,
            &[
                "Sweep: $500,000.00 from Payroll to Fund, for 1 Apr",
                "Sweep: $200,000.00 from Fund to Payroll, for 14 Apr",
            ],
            &[],
        ),
        // Nor does yield leave payroll to rest on the receipts of its own day.
        (
            [
                "Main,Elm,,USD,0,,1001,\nPayroll,Elm,,USD,0,,1002,\nFund,Elm,,USD,200000,,1003,",
                &format!("Sale,200000,2026-04-15,,Main\n{PAYDAY}"),
                "",
            ],
            &[],
            INVESTMENT,
            &["Sweep: $200,000.00 from Fund to Payroll, for 14 Apr"],
            &[],
        ),
        (
            ["Main,Elm,,USD,800000,,1001,\nOther,Oak,,USD,200000,,1002,", "", ""],
            &["bank_share = 0.6"],
            "",
            &["Sweep: $200,000.00 from Main to Other, for 1 Apr"],
            &[],
        ),
        // A claim that is not yet in force asks nothing.
        (
            [TWO_ACCOUNTS, "", ""],
            &["effective = 2026-06-01\nminimum_cash = { account = 'Payroll', amount = 50000 }"],
            "",
            &[],
            &[],
        ),
        (
            [TWO_ACCOUNTS, "", ""],
            &["effective = 2026-04-20\nminimum_cash = { account = 'Payroll', amount = 50000 }"],
            "",
            &["Sweep: $40,000.00 from Operating to Payroll, for 20 Apr"],
            &[],
        ),
    ]);
}

#[test]
fn only_cash_in_the_bank_is_invested_or_repaid() {
    let accounts = "Main,Elm,,USD,600000,500000,1001,\nPayroll,Elm,,USD,0,,1002,\nFund,Elm,,USD,0,,1003,";
    let sale = "Sale,900000,2026-04-01,,Main";
    let [rent, tax] = ["Main", "Payroll"].map(|it| format!("{sale}\nDue,-30000,2026-04-01,,{it}"));
    let (no_floors, group) = (accounts.replace("500000", ""), ["minimum_cash = { amount = 500000 }"]);
    let swept = format!("{FACILITY}drawn = 400000\nsweep = true\n");
    let [all, rest] = ["100,000", "70,000"].map(|it| format!("Sweep: ${it}.00 from Main to Fund, for 1 Apr"));
    let repaid = |amount| format!("Revolver repayment: ${amount}.00 from Main to Revolver, for 1 Apr");
    assert_plans(&[
        ([accounts, sale, ""], &[], INVESTMENT, &[&all], &[]),
        ([&no_floors, sale, ""], &group, INVESTMENT, &[&all], &[]),
        ([accounts, &rent, ""], &[], INVESTMENT, &[&rest], &[]),
        (
            [accounts, &tax, ""],
            &[],
            INVESTMENT,
            &["Sweep: $30,000.00 from Main to Payroll, for 1 Apr", &rest],
            &[],
        ),
        // March's interest of 3,100 leaves on the first day.
        ([accounts, sale, &swept], &[], "", &[&repaid("96,900")], &[]),
        // What is invested is in the bank too.
        (
            ["Main,Elm,,USD,0,,1001,\nFund,Elm,,USD,50000,,1003,", "", &swept],
            &[],
            "[[investment]]\naccount = 'Fund'\nrate = 0.04",
            &["Sweep: $50,000.00 from Fund to Main, for 1 Apr", &repaid("46,900")],
            &[],
        ),
    ]);
    let mut office = Office::new(cash(accounts, sale, ""), &[], INVESTMENT);
    office.by("analyst", |it, cash| it.propose_steps(cash, 30, &[])).unwrap();
    assert_eq!(steps(&office.plan(30)), [""; 0]);
}

#[test]
fn a_later_repayment_rests_on_no_forecast_unless_a_limit_demands_it() {
    let swept = format!("{FACILITY}drawn = 400000\nsweep = true\n");
    let dip = "Rent,-50000,2026-04-08,,Main\nSale,900000,2026-04-10,,Main";
    let fund = "Main,Elm,,USD,3100,,1001,\nFund,Elm,,USD,50000,,1003,";
    assert_plans(&[
        (
            ["Main,Elm,,USD,0,,1001,", dip, FACILITY],
            &[],
            "",
            &["Revolver draw: $50,000.00 from Revolver to Main, for 8 Apr"],
            &[],
        ),
        // What is in the bank pays March's interest and the rent, and the sale is only forecast.
        (["Main,Elm,,USD,53100,,1001,", dip, &swept], &[], "[costs]\nrevolver = { fee = 100 }", &[], &[]),
        // An investment that takes a day to come back is in the bank all the same.
        (
            [fund, "Sale,900000,2026-04-02,,Main", &swept],
            &[],
            INVESTMENT,
            &[
                "Sweep: $50,000.00 from Fund to Main, for 2 Apr",
                "Revolver repayment: $50,000.00 from Main to Revolver, for 2 Apr",
            ],
            &[],
        ),
    ]);
    let over = "[facility]\nlimit = 300000\ndrawn = 400000\nsweep = true\ninterest_rate = 0\n";
    let plan =
        Office::new(cash("Main,Elm,,USD,0,,1001,", "Sale,900000,2026-04-10,,Main", over), &[], "").plan(30);
    assert_eq!(steps(&plan), ["Revolver repayment: $100,000.00 from Main to Revolver, for 10 Apr"]);
}

#[test]
fn what_an_account_will_need_within_two_weeks_is_not_invested() {
    let accounts = "Main,Elm,,USD,0,,1001,\nPayroll,Elm,,USD,60000,,1002,\nFund,Elm,,USD,0,,1003,";
    let [large, small] = [200_000, 45_000]
        .map(|it| format!("Sale,900000,2026-04-03,,Main\nWages,-{it},2026-04-09,payroll,Payroll"));
    assert_plans(&[
        (
            [accounts, &large, ""],
            &[],
            INVESTMENT,
            &["Sweep: $140,000.00 from Main to Payroll, for 8 Apr"],
            &[],
        ),
        (
            [accounts, &small, ""],
            &[],
            INVESTMENT,
            &["Sweep: $15,000.00 from Payroll to Fund, for 1 Apr"],
            &[],
        ),
    ]);
}

fn assert_plans(cases: &[Case]) {
    let mut wrong = Vec::new();
    for ([accounts, schedule, settings], rules, terms, expected, left) in cases {
        let plan = Office::new(cash(accounts, schedule, settings), rules, terms).plan(30);
        if steps(&plan) != *expected || gaps(&plan.gaps) != *left {
            wrong.push(format!("{expected:?} {left:?}, but\n{:?} {:?}", steps(&plan), gaps(&plan.gaps)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn the_policy_s_formulas_give_their_worked_examples() {
    let breaches = |accounts, schedule, settings, rule| {
        let plan = Office::new(cash(accounts, schedule, settings), &[rule], "").plan(7);
        plan.breaches.iter().map(|it| format!("{} {}", it.amount, it.claims[0])).collect::<Vec<_>>()
    };
    // The 13 weeks to 30 June have 63 business days.
    let days = "minimum_cash = { days = 70 }";
    assert_eq!(breaches("Main,,,USD,690000,,1001,", "Rent,-630000,2026-06-01,,", "", days), ["10000.00 C1"]);
    let (flows, facility) = ("Grant,400,2026-04-20,,\nRent,-500,2026-04-21,,", "[facility]\nlimit = 20\n");
    assert_eq!(
        breaches("Main,,,USD,100,,1001,", flows, facility, "liquidity_coverage = { ratio = 1.1 }"),
        ["30.00 C1"]
    );
}

#[test]
fn the_position_has_each_flow_by_kind_in_its_account_s_currency() {
    let accounts = format!("{TWO_ACCOUNTS}\nEuro,Oak,,EUR,5000,,{EURO_IBAN},");
    let schedule = format!("{PAYDAY}\nSales tax,-300,2026-04-15,tax,\nForward,-1100,2026-04-15,fx,Euro");
    let plan = Office::without_policy(cash(&accounts, &schedule, "")).plan(45);
    let flows: Vec<_> = plan
        .forecast
        .iter()
        .flat_map(|day| day.flows.iter().map(|it| (&*day.account, *it.0, it.1.to_string())))
        .collect();
    let expected = [
        ("Operating", FlowKind::Tax, "-300.00"),
        ("Payroll", FlowKind::Payroll, "-200000.00"),
        ("Euro", FlowKind::FxSettlements, "-1000.00"),
    ];
    assert_eq!(flows, expected.map(|(account, kind, amount)| (account, kind, amount.to_owned())));
    assert_eq!(plan.forecast.len(), 3 * 45);
}

#[test]
fn the_decision_follows_from_the_plan() {
    let decision = |accounts, schedule, rules: &[&str]| {
        Office::new(cash(accounts, schedule, ""), rules, "").plan(30).decision
    };
    assert_eq!(decision(TWO_ACCOUNTS, "", &[]), Decision::Hold);
    assert_eq!(decision(TWO_ACCOUNTS, PAYDAY, &[]), Decision::Rebalance);
    assert_eq!(
        decision(TWO_ACCOUNTS, PAYDAY, &["approval = { above = 1000, approvers = 2 }"]),
        Decision::NeedApproval
    );
    let unnumbered = "Operating,Elm,,USD,1000000,,,\nPayroll,Elm,,USD,0,,,";
    let plan =
        Office::new(cash(unnumbered, PAYDAY, ""), &["minimum_cash = { account = 'Tax', amount = 1 }"], "")
            .plan(30);
    assert_eq!(plan.decision, Decision::NeedMoreInfo);
    assert!(
        ["names Tax", "Payroll has no account number"].iter().all(|it| plan.next_steps[0].contains(it)),
        "{:?}",
        plan.next_steps
    );
}

#[test]
fn what_is_under_way_is_not_planned_again() {
    let mut office = Office::new(cash(TWO_ACCOUNTS, PAYDAY, ""), &[], "");
    office.propose(&order("Operating", "Payroll", "150000")).unwrap();
    assert_eq!(steps(&office.plan(30)), ["Sweep: $45,000.00 from Operating to Payroll, for 14 Apr"]);
}

#[test]
fn a_breach_stays_in_view_until_its_cover_is_issued() {
    let mut office = Office::new(cash(TWO_ACCOUNTS, PAYDAY, ""), &[], "");
    let id = office.by("analyst", |it, cash| it.propose_steps(cash, 30, &[])).unwrap().remove(0).proposal.id;
    let check = |office: &Office, decision, breaches: &[&str], verdict: &str| {
        let plan = office.plan(30);
        assert_eq!(gaps(&plan.breaches), breaches);
        assert_eq!((plan.decision, plan.proposals.len(), plan.gaps.len()), (decision, 0, 0));
        assert_eq!(plan.summary.contains("not yet sent. Once sent, that covers all"), !breaches.is_empty());
        assert_eq!(plan.positions[1].floor.to_f64(), 5000.0);
        let question = Question::read("?", &office.desk, &office.cash, office.today(), false).unwrap();
        let found = question.look_up(&Query::CanPay { name: "payroll".into(), date: None, until: None });
        assert!(found.unwrap().verdict.unwrap().starts_with(verdict), "{decision:?}");
    };
    let breach = ["Payroll is under its floor by $195,000.00 on 15 Apr."];
    check(&office, Decision::NeedApproval, &breach, "Yes, if cash is moved first.");
    office.approve("approver", &id).unwrap();
    check(&office, Decision::Rebalance, &breach, "Yes, if cash is moved first.");
    office.issue(&id).unwrap();
    check(&office, Decision::Hold, &[], "Yes. ");
}

/// Balances and floors in thousands; then flows, each with its account, its day in April and whether it is payroll.
type Drawn = (Vec<(i64, i64)>, Vec<(usize, u8, i64, bool)>);

fn drawn() -> impl Strategy<Value = Drawn> {
    let flow = (0..5usize, 1..=30u8, -30_000_000..20_000_000i64, any::<bool>());
    (prop::collection::vec((0..500i64, 0..50i64), 2..6), prop::collection::vec(flow, 0..12))
}

fn books((accounts, flows): &Drawn, is_group: bool, settings: &str) -> crate::Cash {
    let account = |(at, (balance, floor)): (usize, &(i64, i64))| {
        let (name, entity) = (
            if at == 1 { "Fund".to_owned() } else { format!("P{at}") },
            if is_group && at > 2 { "South" } else { "North" },
        );
        let currency = if is_group && at == 2 { "EUR" } else { "USD" };
        format!(
            "{name},Bank {},{entity},{currency},{},{floor}000,{},\n",
            at % 2,
            (balance + floor) * 1000,
            1001 + at
        )
    };
    let flow = |&(at, day, cents, is_payroll): &(usize, u8, i64, bool)| {
        let (amount, category) =
            (rust_decimal::Decimal::new(cents | 1, 2), if is_payroll && cents < 0 { "payroll" } else { "" });
        let at = Some(at % accounts.len()).filter(|it| *it != 1).unwrap_or(0);
        format!("Flow,{amount},2026-04-{day:02},{category},P{at}\n")
    };
    cash(
        &accounts.iter().enumerate().map(account).collect::<String>(),
        &flows.iter().map(flow).collect::<String>(),
        settings,
    )
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    /// With free sweeps, a gap is left only if all accounts together are under their floors.
    #[test]
    fn a_gap_is_left_only_where_there_is_no_cash(drawn in drawn()) {
        let plan = Office::without_policy(books(&drawn, false, "")).plan(30);
        let floors: Money = plan.positions.iter().map(|it| it.floor).sum();
        let pool = &plan.pools[0];
        prop_assert_eq!(&pool.closing, &pool.with_plan);
        prop_assert_eq!(plan.gaps.is_empty(), pool.closing.iter().all(|it| *it >= floors), "{:?}", gaps(&plan.gaps));
    }

    #[test]
    fn neither_dust_nor_rounding_leaves_a_gap_beside_a_rich_account(mut drawn in drawn()) {
        drawn.0.push((100_000, 0));
        let terms = "[desk]\nsmallest_transfer = 40000\n[costs]\nother_bank = { fee = 25 }\nexchange = { days = 0 }\nintercompany_rate = 0.05";
        prop_assert_eq!(gaps(&Office::new(books(&drawn, true, ""), &[], terms).plan(30).gaps), Vec::<String>::new());
    }

    #[test]
    fn the_cage_passes_every_step_of_a_plan(drawn in drawn(), has_facility: bool) {
        let rules = ["transfer_limit = 150000", "period_limit = { amount = 400000, hours = 24 }"];
        let terms = format!("[desk]\nsmallest_transfer = 2000\n[costs]\nother_bank = {{ fee = 25, days = 1 }}\nexchange_spread = 0.002\n{INVESTMENT}");
        let mut office = Office::new(books(&drawn, true, if has_facility { FACILITY } else { "" }), &rules, &terms);
        let plan = office.plan(30);
        prop_assert!(plan.summary.split_whitespace().count() <= 100 && plan.next_steps.len() <= 6);
        for it in &plan.proposals {
            prop_assert!((2000..=150_000).contains(&(it.value.to_f64().round() as i64)) && !it.claims.is_empty(), "{:?}", it);
        }
        for it in &plan.positions {
            prop_assert!(it.lowest_with_plan >= it.lowest.min(it.floor) || plan.gaps.iter().any(|gap| gap.subject == it.account));
        }
        let first = office.by("analyst", |it, cash| it.propose_steps(cash, 30, &[]));
        prop_assert!(first.is_ok(), "{:?} of {:#?}", first, steps(&plan));
        for it in first.unwrap() {
            office.approve("approver", &it.proposal.id).unwrap();
            prop_assert_eq!(office.issue(&it.proposal.id).err(), None);
        }
    }
}
