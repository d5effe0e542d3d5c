use super::{Office, TWO_ACCOUNTS, cash, order, policy_text};
use crate::{EXAMPLE_POLICY, Error, Policy};

#[test]
fn the_example_is_a_policy_with_or_without_its_comments() {
    assert_eq!(Policy::parse(EXAMPLE_POLICY).unwrap().claims.len(), 6);
    let is_setting = |line: &str| line.contains(" = ") || line.starts_with('[');
    let whole =
        EXAMPLE_POLICY.lines().map(|it| it.strip_prefix("# ").filter(|it| is_setting(it)).unwrap_or(it));
    assert_eq!(Policy::parse(&whole.collect::<Vec<_>>().join("\n")).unwrap().claims.len(), 7);
}

#[test]
fn a_policy_that_cannot_be_used_says_where_and_why() {
    for (rule, words) in [
        ("", "Line 9: C1 needs exactly one of"),
        ("transfer_limit = 5\nbank_share = 0.2", "it has [`"),
        ("transfer_limt = 5", "unknown variant `transfer_limt`"),
        ("transfer_limit = -5", "`transfer_limit` is -5"),
        ("bank_share = 25", "in C1"),
        ("transfer_limit = 5\n[addresses]\nX = { town = 'Erie', country = 'USA' }", "The address of X needs"),
        ("minimum_cash = { account = 'Main' }", "give an `amount`, or `days`"),
        ("approval = { above = 5, approvers = 0 }", "give from 1 to 5"),
        ("until = 2025-01-01\ntransfer_limit = 5", "ends before it takes effect"),
        ("destinations = [{ name = 'X', number = 'DE89370400440532013001' }]", "fails its check"),
        ("destinations = [{ name = 'euro', number = '5' }]", "Two destinations are named"),
    ] {
        let error = Policy::parse(&policy_text(&[rule], "")).err().unwrap().to_string();
        assert!(error.contains(words), "{rule}: {error}");
    }
}

#[test]
fn a_changed_policy_needs_a_higher_version_and_an_admin() {
    let mut office = Office::plain(&[]);
    let text = policy_text(&["transfer_limit = 5"], "");
    let [same, next] =
        [text.clone(), text.replace("version = 1", "version = 2")].map(|it| Policy::parse(&it).unwrap());
    assert!(matches!(office.by("admin", |it, _| it.adopt(&same)), Err(Error::Conflict(_))));
    assert!(matches!(office.by("approver", |it, _| it.adopt(&next)), Err(Error::Forbidden(_))));
    office.by("admin", |it, _| it.adopt(&next)).unwrap();
    assert_eq!(office.desk.policy().unwrap().version, 2);
}

#[test]
fn only_a_claim_in_force_may_be_cited() {
    let mut office = Office::plain(&["effective = 2027-01-01\ntransfer_limit = 5"]);
    for (claim, is_cited) in [("C0", true), ("C1", false), ("C9", false)] {
        let mut new = order("Operating", "Payroll", "100");
        new.claims.push(wco_report::treasury::ClaimId(claim.to_owned()));
        assert_eq!(office.propose(&new).is_ok(), is_cited, "{claim}");
    }
}

#[test]
fn a_breach_quotes_the_nearest_passage() {
    let rule = "minimum_cash = { account = 'Payroll', amount = 50000 }";
    let text = policy_text(&[rule], "").replace("Rule 1.", "The payroll account keeps a cushion.");
    let (mut office, policy) =
        (Office::without_policy(cash(TWO_ACCOUNTS, "", "")), Policy::parse(&text).unwrap());
    let manual = "Travel is booked a month ahead.\n\nA cushion stays in payroll accounts at all times.\n\nCards are locked away.";
    office.by("admin", |it, _| it.adopt(&policy).and(it.add_document("manual.txt", manual))).unwrap();
    let cited = office.plan(30).citations.into_iter().find(|it| it.id.0 == "C1").unwrap();
    assert_eq!(cited.passage.as_deref(), Some("A cushion stays in payroll accounts at all times."));
}
