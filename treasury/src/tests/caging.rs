use wco_report::Role;
use wco_report::treasury::{Bar, NewTransfer, TransferState};

use super::{EURO_IBAN, Office, TWO_ACCOUNTS, bar, cash, order, policy_text};
use crate::{Actor, Error, Policy};

const LIMITS: [&str; 3] = [
    "transfer_limit = 950000",
    "period_limit = { amount = 920000, hours = 1 }",
    "approval = { above = 500000, approvers = 2 }",
];

#[test]
fn the_first_check_that_fails_is_the_one_that_is_named() {
    for (to, amount, expected) in [
        ("Somebody", "990000", Some(Bar::Allowlist)),
        ("GB82WEST12345698765432", "1", Some(Bar::Allowlist)),
        ("Cedar Steel", "950000.01", Some(Bar::TransferLimit)),
        ("Cedar Steel", "920000.01", Some(Bar::PeriodLimit)),
        ("Cedar Steel", "900000.01", Some(Bar::ReserveFloor)),
        ("Payroll", "900000.01", Some(Bar::ReserveFloor)),
        ("cedar steel", "900000", None),
        ("7001", "0.01", None),
    ] {
        let (mut office, new) = (Office::plain(&LIMITS), order("Operating", to, amount));
        assert_eq!(bar(office.propose(&new)), expected, "{amount} to {to}");
        office.by("analyst", |it, _| it.set_switch("A drill")).unwrap();
        assert_eq!(bar(office.propose(&new)), Some(Bar::KillSwitch));
        assert_eq!(bar(Office::without_policy(cash(TWO_ACCOUNTS, "", "")).propose(&new)), Some(Bar::Policy));
    }
}

#[test]
fn the_floor_counts_what_is_reserved_and_what_falls_due_but_not_what_is_promised() {
    let mut office = Office::new(cash(TWO_ACCOUNTS, "Rent,-300000,2026-04-06,,Operating", ""), &[], "");
    let funder = office.propose(&order("Operating", "Payroll", "600000")).unwrap();
    assert_eq!(bar(office.propose(&order("Operating", "Cedar Steel", "0.01"))), Some(Bar::ReserveFloor));
    let onward = order("Payroll", "Cedar Steel", "600000");
    assert_eq!(bar(office.propose(&onward)), Some(Bar::ReserveFloor));
    let funded = office.propose(&NewTransfer { after: vec![funder.clone()], ..onward }).unwrap();
    office.approve("approver", &funded).unwrap();
    assert!(matches!(office.issue(&funded), Err(Error::Conflict(why)) if why.contains("Issue that first")));
    office.by("approver", |it, _| it.decline(&funder, "Too much")).unwrap();
    assert_eq!(office.state(&funded), TransferState::Blocked);
}

#[test]
fn a_credit_that_the_books_may_already_hold_funds_nothing() {
    let mut office = Office::plain(&[]);
    let (id, _) = office.send(&order("Operating", "Payroll", "290000"));
    office.cash = super::cash_on(
        "2026-04-01",
        "Operating,Elm,,USD,0,,1001,\nPayroll,Elm,,USD,300000,,1002,",
        "Wages,-300000,2026-04-03,payroll,Payroll",
        "",
    );
    office.wait(24);
    let back = NewTransfer { after: vec![id], ..order("Payroll", "Operating", "290000") };
    assert_eq!((bar(office.propose(&back)), office.plan(30).proposals), (Some(Bar::ReserveFloor), vec![]));
}

#[test]
fn a_claim_binds_from_the_day_on_which_the_money_goes() {
    let later = |amount| NewTransfer {
        value_date: "2026-04-02".parse().ok(),
        ..order("Operating", "Payroll", amount)
    };
    let mut office = Office::plain(&[
        "effective = 2026-04-02\ntransfer_limit = 1000",
        "effective = 2026-04-02\napproval = { above = 10, approvers = 2 }",
    ]);
    assert_eq!(bar(office.propose(&later("1001"))), Some(Bar::TransferLimit));
    let id = office.propose(&later("1000")).unwrap();
    assert_eq!(office.approve("approver", &id).unwrap().state, TransferState::Pending);

    let mut office = Office::plain(&["period_limit = { amount = 100, hours = 24 }"]);
    let ids = [later("100"), order("Operating", "Payroll", "100")].map(|it| office.propose(&it).unwrap());
    let issued = ids.map(|id| bar(office.approve("approver", &id).and_then(|_| office.issue(&id))));
    assert_eq!(issued, [None, Some(Bar::PeriodLimit)]);
}

#[test]
fn it_is_checked_again_when_it_is_issued() {
    type Change = fn(&mut Office);
    let changes: [(Change, Bar); 5] = [
        (|office| office.by("analyst", |it, _| it.set_switch("A drill")).unwrap(), Bar::KillSwitch),
        (|office| adopt(office, &policy_text(&[], "").replace("7001", "7002")), Bar::Allowlist),
        (|office| adopt(office, &policy_text(&["transfer_limit = 10"], "")), Bar::TransferLimit),
        (|office| office.cash = cash("Operating,Elm,,USD,150000,100000,1001,", "", ""), Bar::ReserveFloor),
        (
            |office| adopt(office, &policy_text(&["approval = { above = 10, approvers = 2 }"], "")),
            Bar::Approval,
        ),
    ];
    for (change, expected) in changes {
        let mut office = Office::plain(&[]);
        let id = office.propose(&order("Operating", "Cedar Steel", "100000")).unwrap();
        office.approve("approver", &id).unwrap();
        change(&mut office);
        assert_eq!(bar(office.issue(&id)), Some(expected));
    }
}

fn adopt(office: &mut Office, text: &str) {
    let policy = Policy::parse(&text.replace("version = 1", "version = 2")).unwrap();
    office.by("admin", |it, _| it.adopt(&policy)).unwrap();
}

#[test]
fn a_large_amount_needs_two_approvers_who_did_not_propose_it() {
    let mut office = Office::plain(&LIMITS);
    let id = office
        .by("approver 0", |it, cash| it.propose(cash, &order("Operating", "Payroll", "500000.01")))
        .unwrap()
        .proposal
        .id;
    for name in ["approver 0", "analyst", "viewer"] {
        assert!(matches!(office.approve(name, &id), Err(Error::Forbidden(_))), "{name}");
    }
    assert_eq!(office.approve("approver 1", &id).unwrap().state, TransferState::Pending);
    assert!(matches!(office.approve("approver 1", &id), Err(Error::Conflict(_))));
    assert_eq!(bar(office.issue(&id)), Some(Bar::Approval));
    assert_eq!(office.approve("admin", &id).unwrap().state, TransferState::Approved);
    assert!(matches!(office.by("approver 2", |it, _| it.decline(&id, "No")), Err(Error::Conflict(_))));
    assert_eq!(bar(office.issue(&id)), None);
}

#[test]
fn a_period_rolls_a_proposal_expires_and_books_go_stale() {
    let mut office = Office::new(
        cash(TWO_ACCOUNTS, "", ""),
        &["period_limit = { amount = 100, hours = 2 }"],
        "[desk]\nexpires_after_hours = 3",
    );
    let new = order("Operating", "Payroll", "100");
    office.send(&order("Operating", "Cedar Steel", "100"));
    office.wait(1);
    assert_eq!(bar(office.propose(&new)), Some(Bar::PeriodLimit));
    office.wait(1);
    let id = office.propose(&new).unwrap();
    office.wait(3);
    assert!(matches!(office.approve("approver", &id), Err(Error::Conflict(why)) if why.contains("expired")));
    office.wait(7 * 24);
    assert!(office.propose(&new).unwrap_err().to_string().contains("too long ago"));
}

#[test]
fn a_retry_gives_the_same_transfer_and_the_same_file() {
    let mut office = Office::plain(&[]);
    let keyed =
        |amount| NewTransfer { key: Some("run-7".to_owned()), ..order("Operating", "Payroll", amount) };
    let (id, file) = office.send(&keyed("100"));
    office.wait(5);
    assert_eq!((office.propose(&keyed("100.00")), office.issue(&id)), (Ok(id), Ok(file)));
    assert!(matches!(office.propose(&keyed("100.01")), Err(Error::Conflict(_))));
    assert_eq!(office.desk.transfers().len(), 1);
}

#[test]
fn the_same_request_gives_the_first_while_that_is_open() {
    let (mut office, new) = (Office::plain(&[]), order("Operating", "Payroll", "100"));
    let first = office.propose(&new).unwrap();
    for (again, is_first) in [
        (order("operating", "1002", "100.00"), true),
        (order("Operating", "Payroll", "101"), false),
        (NewTransfer { reason: "Another bill".to_owned(), ..new.clone() }, false),
        (NewTransfer { value_date: "2026-04-02".parse().ok(), ..new.clone() }, false),
    ] {
        assert_eq!(office.propose(&again).unwrap() == first, is_first, "{again:?}");
    }
    let mut office = Office::plain(&[]);
    let (first, _) = office.send(&new);
    assert_eq!(office.propose(&new), Ok(first.clone()));
    office.by("approver", |it, _| it.cancel(&first, "Never sent")).unwrap();
    assert_ne!(office.propose(&new).unwrap(), first);
    office.propose(&NewTransfer { key: Some("second".to_owned()), ..new }).unwrap();
    assert_eq!(office.desk.transfers().len(), 3);
}

#[test]
fn the_same_request_a_week_after_an_issued_one_is_not_taken_for_it() {
    let (mut office, new) = (Office::plain(&[]), order("Operating", "Payroll", "100"));
    let (first, _) = office.send(&new);
    office.wait(7 * 24);
    assert_ne!(office.propose(&new), Ok(first));
}

#[test]
fn an_approval_lapses_with_its_giver_s_role_unless_the_transfer_is_issued() {
    let mut office = Office::plain(&[]);
    let (sent, _) = office.send(&order("Operating", "Payroll", "5"));
    let id = office.propose(&order("Operating", "Payroll", "100")).unwrap();
    office.approve("approver", &id).unwrap();
    office.by("viewer", |it, _| it.keep_approvals_of(&["approver 2".to_owned()])).unwrap();
    assert_eq!((bar(office.issue(&id)), office.state(&id)), (Some(Bar::Approval), TransferState::Pending));
    assert_eq!(office.desk.transfer(&sent).unwrap().approved_by, ["approver"]);
    office.approve("approver 2", &id).unwrap();
    assert_eq!(bar(office.issue(&id)), None);
}

#[test]
fn a_proposal_shows_the_time_at_which_it_expires() {
    for (day, hours_east, expected) in [
        ("2026-04-01", 0, "2026-04-02T00:00:00Z"),
        ("2026-04-01", 2, "2026-04-01T22:00:00Z"),
        ("2026-04-08", 0, "2026-04-03T09:00:00Z"),
    ] {
        let mut office = Office::plain(&[]);
        let new = NewTransfer { value_date: day.parse().ok(), ..order("Operating", "Payroll", "100") };
        let actor = Actor { name: "analyst".to_owned(), role: Role::Analyst, is_signed_in: true };
        let (today, zone) = (office.today(), jiff::tz::TimeZone::fixed(jiff::tz::offset(hours_east)));
        let mut transaction = office.desk.begin(&actor, office.now, today, None).unwrap().in_zone(zone);
        let it = transaction.propose(&office.cash, &new).unwrap();
        assert_eq!(it.expires_at.to_string(), expected);
        office.now = it.expires_at - jiff::SignedDuration::from_secs(1);
        assert_eq!(office.state(&it.proposal.id), TransferState::Pending);
        office.now = it.expires_at;
        assert_eq!(office.state(&it.proposal.id), TransferState::Expired);
    }
}

#[test]
fn a_request_that_means_nothing_is_refused_before_the_cage() {
    for (from, to, amount, words) in [
        ("Nowhere", "Payroll", "1", "The books have: Operating, Payroll."),
        ("Payroll", "1002", "1", "the account that it comes from"),
        ("revolver", "Payroll", "1", "no facility"),
        ("Operating", "Payroll", "0", "above zero"),
        ("Operating", "Payroll", "-5", "above zero"),
        ("Operating", "Payroll", "1.001", "at most 2 decimals"),
        ("Operating", "Payroll", "79228162514264337593543950335", "not an amount"),
    ] {
        let error = Office::plain(&[]).propose(&order(from, to, amount)).unwrap_err();
        assert!(matches!(&error, Error::Invalid(why) if why.contains(words)), "{error}");
    }
}

#[test]
fn a_loan_across_currencies_costs_its_spread_and_its_journal_balances_for_each_entity() {
    let accounts = format!(
        "Operating,Elm,=North & Co,USD,5000,,1001,021000021\nEuro,Oak,South,EUR,0,,{EURO_IBAN},COBADEFFXXX"
    );
    let terms = "[costs]\nexchange_spread = 0.002\nintercompany_rate = 0.05\n[ledger]\nOperating = '1010'\n\
        [addresses]\n'North & Co' = { town = 'Erie', country = 'US' }\nSouth = { town = 'Bonn', country = 'DE' }";
    let (id, file) =
        Office::new(cash(&accounts, "", ""), &[], terms).send(&order("Operating", "Euro", "1000"));
    let lines: Vec<_> = file
        .journal
        .lines()
        .skip(1)
        .map(|it| it.split(',').skip(2).take(4).collect::<Vec<_>>().join(","))
        .collect();
    assert_eq!(
        lines,
        [
            "'=North & Co,Exchange costs,2.20,",
            "'=North & Co,Due from South,1100.00,",
            "'=North & Co,1010,,1102.20",
            "South,Euro,1100.00,",
            "South,Due to =North & Co,,1100.00",
        ]
    );
    for part in [
        &*format!("<EndToEndId>{id}<"),
        r#"Ccy="EUR">1000.00<"#,
        "<Nm>North + Co<",
        "<MmbId>021000021<",
        "<Dt>2026-04-01<",
    ] {
        assert!(file.text.contains(part), "no {part} in {}", file.text);
    }
}

#[test]
fn a_draw_is_a_notice_within_what_is_available() {
    let mut office =
        Office::new(cash(TWO_ACCOUNTS, "", "[facility]\nlimit = 500000\ndrawn = 400000\n"), &[], "");
    assert_eq!(bar(office.propose(&order("revolver", "Operating", "100000.01"))), Some(Bar::ReserveFloor));
    assert_eq!(bar(office.propose(&order("Operating", "revolver", "400000.01"))), Some(Bar::ReserveFloor));
    let (id, notice) = office.send(&order("revolver", "Operating", "100000"));
    assert!(
        notice.file_name == format!("{id}.txt") && notice.text.contains("USD 100,000.00"),
        "{}",
        notice.text
    );
}
