//! The limits on settings that their types do not hold.

use std::fmt::Display;
use std::ops::RangeInclusive;

use rust_decimal::{Decimal, dec};
use wco_ledger::Money;

use super::{Fault, Written};

#[derive(Default)]
struct Checks {
    section: &'static str,
    faults: Vec<Fault>,
}

impl Checks {
    fn hold(&mut self, key: &str, holds: bool, problem: &str) {
        if !holds {
            self.faults.push(Fault {
                section: self.section,
                key: key.to_owned(),
                problem: problem.to_owned(),
            });
        }
    }

    fn lender(&mut self, written: &Written) {
        let limit = Decimal::from(Money::LIMIT);
        self.section = "facility";
        if let Some(facility) = &written.facility {
            self.within("limit", Some(facility.limit), Decimal::ZERO..=limit);
            self.within("drawn", Some(facility.drawn), Decimal::ZERO..=limit);
            self.within("reserves", Some(facility.reserves), Decimal::ZERO..=limit);
            self.within("ineligible_after_days", facility.ineligible_after_days, 1..=730);
        }

        self.section = "funding";
        self.within(
            "factoring_advance",
            Some(written.funding.factoring_advance.decimal()),
            dec!(0.1)..=dec!(1),
        );
        self.within("supplier_finance_days", Some(written.funding.supplier_finance_days), 1..=365);

        self.section = "covenants";
        let terms = &written.covenants;
        for (key, amount) in [
            ("minimum_liquidity", terms.minimum_liquidity),
            ("other_debt", Some(terms.other_debt)),
            ("fixed_charges", terms.fixed_charges),
            ("deductions", Some(terms.deductions)),
        ] {
            self.within(key, amount, Decimal::ZERO..=limit);
        }
        self.within("ebitda", terms.ebitda, -limit..=limit);
        for (key, ratio) in [
            ("maximum_leverage", terms.maximum_leverage),
            ("minimum_fixed_charge_cover", terms.minimum_fixed_charge_cover),
        ] {
            self.within(key, ratio, Decimal::ZERO..=dec!(100));
            self.hold(
                key,
                ratio.is_none() || terms.ebitda.is_some(),
                "needs `ebitda`; add the last twelve months' beside it",
            );
        }
        let has_charges = terms.minimum_fixed_charge_cover.is_none() || terms.fixed_charges.is_some();
        self.hold(
            "minimum_fixed_charge_cover",
            has_charges,
            "needs `fixed_charges`; add the last twelve months' beside it",
        );
    }

    fn within<T: PartialOrd + Display>(&mut self, key: &str, value: Option<T>, range: RangeInclusive<T>) {
        if let Some(value) = value.filter(|value| !range.contains(value)) {
            self.hold(key, false, &format!("is {value}; use {} to {}", range.start(), range.end()));
        }
    }
}

pub fn faults(written: &Written) -> Vec<Fault> {
    let mut checks = Checks::default();
    let limit = Decimal::from(Money::LIMIT);
    let is_filled = |text: &String| !text.trim().is_empty();
    let has_name = written.name.as_ref().is_some_and(is_filled);
    checks.hold("name", has_name, "is missing; add a line like name = \"Example Mfg\"");
    checks.hold("currency", written.currency.is_some(), "is missing; add a line like currency = \"USD\"");
    checks.hold("id", written.id.as_ref().is_none_or(is_filled), "is empty; fill it in, or remove it");
    checks.within("minimum_cash", Some(written.minimum_cash), -limit..=limit);
    checks.within("order_cost", written.assumptions.order_cost, Decimal::ZERO..=limit);
    checks.within("service_level", written.service_level.map(|it| it.decimal()), dec!(0.5)..=dec!(0.999999));

    let is_alone = written.cost_of_capital.is_none() || written.interest.is_none();
    checks.hold("cost_of_capital", is_alone, "is also given by [interest]; remove one");

    checks.section = "interest";
    let is_id = |it: &str| {
        (1..=40).contains(&it.len()) && it.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    checks.hold(
        "series",
        written.interest.as_ref().is_none_or(|it| is_id(&it.series)),
        "is not the id of a series, such as SOFR",
    );

    checks.lender(written);

    checks.section = "tax";
    if let Some(tax) = written.tax {
        checks.within("days_to_pay", Some(tax.days_to_pay), 0..=365);
        checks.within("ends_in_month", Some(tax.ends_in_month), 1..=12);
        checks.within("owed", tax.owed, -limit..=limit);
    }

    checks.section = "benchmark";
    let own = &written.benchmark;
    for (key, days) in [("dso", own.dso), ("dio", own.dio), ("dpo", own.dpo)] {
        checks.within(key, days, 0.0..=1000.0);
    }

    checks.section = "assumptions";
    let assumed = &written.assumptions;
    for (key, days) in [
        ("chase_days", assumed.chase_days),
        ("customer_terms_days", assumed.customer_terms_days),
        ("supplier_terms_days", assumed.supplier_terms_days.unwrap_or_default()),
        ("supplier_terms_limit_days", assumed.supplier_terms_limit_days),
        ("terms_notice_days", assumed.terms_notice_days),
        ("discount_days", assumed.discount_days),
        ("dispute_days", assumed.dispute_days),
        ("credit_hold_days", assumed.credit_hold_days),
        ("order_notice_days", assumed.order_notice_days),
        ("order_deferral_days", assumed.order_deferral_days),
        ("deferral_days", assumed.deferral_days),
        ("move_days", assumed.move_days),
        ("invoice_days", assumed.invoice_days),
    ] {
        checks.within(key, Some(days), 0..=365);
    }
    checks.within("days_between_runs", Some(assumed.days_between_runs), 1..=31);
    checks.within("discount_rate", Some(assumed.discount_rate.decimal()), Decimal::ZERO..=dec!(0.2));

    checks.section = "roadmap";
    checks.within("agreement_above", Some(written.roadmap.agreement_above), Decimal::ZERO..=limit);
    checks.within("effort_cost", Some(written.roadmap.effort_cost), Decimal::ZERO..=limit);

    checks.section = "model";
    let model = &written.model;
    checks.within("timeout_seconds", Some(model.timeout_seconds), 1..=3600);
    checks.within("max_calls", Some(model.max_calls), 0..=1000);
    checks.within("max_retries", Some(model.max_retries), 0..=1000);
    checks.within("reply_tokens", model.reply_tokens, 64..=128_000);
    checks.within("max_tokens", Some(model.max_tokens), 0..=1_000_000_000);

    checks.section = "learning";
    checks.within("window", Some(written.learning.window), 2..=100);
    checks.within("least_scores", Some(written.learning.least_scores), 2..=written.learning.window.max(2));
    checks.faults
}
