//! A ledger export's rows into documents: their sign, what is open, and their true age.

use foldhash::HashMap;
use rust_decimal::Decimal;
use wco_ledger::{FindingCode, Level, Side};

use super::header::Header;
use super::layout::{Rank, Sign, Status};
use super::record::{Record, Value};

use crate::field::Field;
use crate::log::{Kind, Log};
use crate::text::shown;

const NOBODY: &str = "No name";

/// Whether invoices are written as negative. It is one choice for the whole file.
pub fn is_reversed(header: &Header<'_>, details: &[Record<'_>], log: &mut Log) -> bool {
    let (layout, is_payable) = (header.layout, header.side == Some(Side::Payable));
    let amount =
        |it: &Record<'_>| it.number(Field::Amount).or(it.number(Field::OpenAmount)).unwrap_or_default();
    let lead = |rows: &mut dyn Iterator<Item = &Record<'_>>| {
        rows.map(amount).map(|it| i64::from(it > Decimal::ZERO) - i64::from(it < Decimal::ZERO)).sum::<i64>()
    };
    let by_invoices = lead(&mut details.iter().filter(|it| it.is_invoice));
    match layout.sign {
        Sign::Positive => false,
        Sign::Negative => true,
        _ if by_invoices != 0 => by_invoices < 0,
        Sign::PayablesNegative => is_payable,
        Sign::ByFile => {
            let is_reversed = is_payable
                && lead(&mut details.iter()) < 0
                && details.iter().map(amount).sum::<Decimal>() < Decimal::ZERO;
            if is_reversed {
                let message = format!(
                    "Most amounts in {} are negative, so those are read as bills and the rest as credits. If that is wrong, give it a layout with `sign = \"positive\"`.",
                    header.grid.name()
                );
                log.findings.push(wco_ledger::Finding::warning(FindingCode::SignReversed, message));
            }
            is_reversed
        }
    }
}

const BLANK_OPEN: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::BlankOpenAmount,
    what: "These documents have a blank open amount, so they count in full",
    advice: "Write 0 for one that is paid. If the cell is a formula, open the workbook and save it again.",
};

pub fn shape(header: &Header<'_>, details: &mut Vec<Record<'_>>, log: &mut Log) {
    let (layout, file) = (header.layout, header.grid.name());
    let has_open = header.has(Field::OpenAmount) || !header.buckets.is_empty();
    for it in details.iter_mut() {
        let is_open = matches!(it.status, Status::Open | Status::PartPaid);
        let by_payments = it.number(Field::Amount).zip(it.number(Field::Paid)).map(|(amount, paid)| {
            // Some sheets write what is paid as negative.
            if amount > Decimal::ZERO { amount - paid.abs() } else { amount - paid }
        });
        let is_settled = it.status == Status::Paid;
        // With no other amount, `Amount due` on a paid row is what was due.
        if is_settled && layout.rank == Rank::General && it.number(Field::Amount).is_none() {
            it.number(Field::OpenAmount).into_iter().for_each(|whole| it.set_number(Field::Amount, whole));
            it.clear(Field::OpenAmount);
        }
        let by_payments = by_payments.filter(|_| !is_settled);
        let by_status = ((has_open && layout.rows.sparse) || is_settled).then_some(Decimal::ZERO);
        let open = it.number(Field::OpenAmount).or(by_payments).or(by_status);
        let amount = match (it.number(Field::Amount), open) {
            (Some(amount), Some(open)) if amount.is_zero() => open,
            (amount, open) => amount.or(open).unwrap_or_default(),
        };
        it.set_number(Field::Amount, amount);
        open.into_iter().for_each(|open| it.set_number(Field::OpenAmount, open));
        if has_open && open.is_none() && it.date(Field::PaidOn).is_none() && it.status != Status::Open {
            log.note(&BLANK_OPEN, &file, it.line, || shown(it.text(Field::Invoice)));
        }
        // The date of a part payment, or of a planned one, closes nothing.
        if is_open || open.is_some_and(|open| !open.is_zero() && open != amount) {
            it.clear(Field::PaidOn);
        }
        it.clear(Field::Status);
        if let Some(issued) =
            it.date(Field::Issued).filter(|_| amount <= Decimal::ZERO && it.date(Field::Due).is_none())
        {
            it.set(Field::Due, Value::Date(issued));
        }
        if layout.rows.sparse && it.text(Field::Party).is_empty() {
            it.set(Field::Party, Value::Text(NOBODY));
        }
        if layout.rows.sparse && !it.text(Field::Hold).is_empty() {
            it.set(Field::Hold, Value::Text("yes"));
        }
        discount(it).into_iter().for_each(|terms| it.set(Field::Terms, Value::Made(terms)));
    }
    if !layout.rows.repeats && [Field::Reference, Field::ClearedBy].iter().any(|field| header.has(*field)) {
        link(details);
    }
}

/// Discount days run from the baseline date, which is not always the document's.
fn discount(it: &Record<'_>) -> Option<String> {
    let (percent, issued) =
        (it.number(Field::DiscountPercent).filter(|it| *it > Decimal::ZERO)?, it.date(Field::Issued)?);
    let days =
        it.number(Field::DiscountDays)? + Decimal::from(it.date(Field::Baseline).unwrap_or(issued) - issued);
    Some(format!("{}/{} net {}", percent.normalize(), days.normalize(), it.date(Field::Due)? - issued))
}

pub fn open(it: &Record<'_>) -> Decimal {
    if it.date(Field::PaidOn).is_some() {
        Decimal::ZERO
    } else {
        it.number(Field::OpenAmount).or(it.number(Field::Amount)).unwrap_or_default()
    }
}

/// A part payment is taken off the invoice that it names. A residual item takes the dates of the invoice that it
/// is the rest of.
fn link(details: &mut Vec<Record<'_>>) {
    let mut invoices = HashMap::default();
    for (at, it) in
        details.iter().enumerate().filter(|(_, it)| it.number(Field::Amount) > Some(Decimal::ZERO))
    {
        for field in
            [Field::Invoice, Field::ClearedBy].into_iter().filter(|field| !it.text(*field).is_empty())
        {
            invoices.entry((it.text(Field::Party), field, it.text(field))).or_insert(at);
        }
    }
    let mut order: Vec<_> = (0..details.len()).collect();
    // So that the rest of a rest gets the first invoice's dates.
    order.sort_by_key(|at| details[*at].date(Field::Issued));
    for at in order {
        let (it, party) = (&details[at], details[at].text(Field::Party));
        let named = invoices.get(&(party, Field::Invoice, it.text(Field::Reference))).or(invoices.get(&(
            party,
            Field::ClearedBy,
            it.text(Field::Invoice),
        )));
        let Some(&original) = named.filter(|other| **other != at) else { continue };
        let (own, theirs) = (open(it), open(&details[original]));
        if own < Decimal::ZERO && own + theirs >= Decimal::ZERO {
            details[original].set_number(Field::OpenAmount, own + theirs);
            details[at].is_left_out = true;
        } else if it.number(Field::Amount) > Some(Decimal::ZERO)
            && details[original].date(Field::PaidOn).is_some()
        {
            for field in [Field::Issued, Field::Due] {
                details[original]
                    .date(field)
                    .into_iter()
                    .for_each(|date| details[at].set(field, Value::Date(date)));
            }
            details[at].clear(Field::Terms);
        }
    }
    details.retain(|it| !it.is_left_out);
}
