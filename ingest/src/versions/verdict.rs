//! Whether two files of one table are parts of it, or show it on two days.

use foldhash::HashSet;

use super::outline::{Holds, Outline};
use crate::source::{FRESH_DAYS, plain_words};

/// Fewer rows than this prove nothing by being in one file and not in the other.
const TELLING_ROWS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Parts,
    FirstStands,
    SecondStands,
    Unknown,
}

/// What a later file is to an earlier one.
enum Sequel {
    Part,
    Replacement,
    Unknown,
}

pub fn of(first: &Outline<'_>, second: &Outline<'_>) -> Verdict {
    let shared = first.shared(second).count();
    if are_of_different_things(first, second, shared) {
        return Verdict::Parts;
    }
    let sequel = |earlier, later, stands| {
        let sequel =
            if shared == 0 { sharing_nothing(earlier, later) } else { sharing(earlier, later, shared) };
        match sequel {
            Sequel::Part => Verdict::Parts,
            Sequel::Replacement => stands,
            Sequel::Unknown => Verdict::Unknown,
        }
    };
    let is_same_day = first.date().is_some() && first.date() == second.date();
    let agree = first.shared(second).all(|(one, other)| one.open == other.open);
    match (is_later(first, second), is_later(second, first)) {
        (true, false) => sequel(second, first, Verdict::FirstStands),
        (false, true) => sequel(first, second, Verdict::SecondStands),
        _ if shared == 0 && are_downloaded_twice(first, second) => Verdict::Unknown,
        _ if shared == 0 => Verdict::Parts,
        _ if agree && shared == second.entries.len() && (is_same_day || shared == first.entries.len()) => {
            Verdict::FirstStands
        }
        _ if agree && shared == first.entries.len() && is_same_day => Verdict::SecondStands,
        _ => Verdict::Unknown,
    }
}

/// Two entities, currencies or sides, open items beside paid ones, or invoices beside credit notes.
fn are_of_different_things(first: &Outline<'_>, second: &Outline<'_>, shared: usize) -> bool {
    let are_apart = |one: &HashSet<String>, other: &HashSet<String>| {
        !one.is_empty() && !other.is_empty() && one.is_disjoint(other)
    };
    let is_exported_again = first.source.is_named_like(second.source)
        && first.source.columns == second.source.columns
        && first.date().zip(second.date()).is_some_and(|(one, other)| one != other);
    let holds_other_things = match (first.holds(), second.holds()) {
        (Holds::OnlySettled, Holds::OnlySettled) => true,
        (Holds::OnlySettled, _) | (_, Holds::OnlySettled) => !is_exported_again,
        (one, other) => one != other && shared == 0 && !is_exported_again,
    };
    are_apart(&first.entities, &second.entities)
        || are_apart(&first.sides, &second.sides)
        // One export may give a document in its own currency, and another in the company's.
        || (are_apart(&first.currencies, &second.currencies) && shared == 0)
        || holds_other_things
}

/// A browser or the Data page numbers a second file of one name, as in `AR (1).csv`.
fn are_downloaded_twice(first: &Outline<'_>, second: &Outline<'_>) -> bool {
    let [one, other] = [first.source, second.source];
    let is_undated = first.date().is_none() || second.date().is_none();
    is_undated
        && one.file != other.file
        && plain_words(&one.stem()) == plain_words(&other.stem())
        && [one, other].iter().any(|it| it.stem().ends_with([')', ']']))
        && !one.is_titled_apart_from(other)
}

/// Whether anything shows that `one` is later. If each seems later than the other, nothing is known.
fn is_later(one: &Outline<'_>, other: &Outline<'_>) -> bool {
    let shows_a_payment = || {
        one.shared(other).any(|(own, others)| {
            one.is_ledger() && own.amount == others.amount && own.open.abs() < others.open.abs()
        })
    };
    match (one.date(), other.date()) {
        (Some(own), Some(others)) => own > others,
        // An undated file may be of any day after its last document.
        (Some(_), None) => shows_a_payment() || (one.is_ledger() && one.newest > other.reach()),
        (None, _) => shows_a_payment() || (one.is_ledger() && one.reach() > other.reach()),
    }
}

/// How many of the later file's rows the earlier would hold too, if both were of one ledger.
fn carried_over(earlier: &Outline<'_>, later: &Outline<'_>) -> usize {
    match later.is_ledger() {
        true => {
            later.entries.values().filter(|it| it.issued <= earlier.reach() && !it.open.is_zero()).count()
        }
        false => later.entries.len().min(earlier.entries.len()),
    }
}

fn sharing(earlier: &Outline<'_>, later: &Outline<'_>, shared: usize) -> Sequel {
    if later.holds() == Holds::OnlyCredits && earlier.holds() != Holds::OnlyCredits {
        return Sequel::Part;
    }
    let expected = carried_over(earlier, later);
    let shares_little = expected >= TELLING_ROWS && shared * 2 < expected;
    let is_doubtful = if later.is_ledger() {
        // A list of a period says nothing of what was issued before it.
        let is_before = |(key, it): (&String, &super::outline::Entry)| {
            !it.open.is_zero() && it.issued < later.oldest && !later.entries.contains_key(key)
        };
        shares_little || (later.lists_a_period() && earlier.entries.iter().any(is_before))
    } else {
        (shares_little && !earlier.source.is_named_like(later.source))
            || earlier.source.is_titled_apart_from(later.source)
    };
    if is_doubtful || may_be_an_extract(earlier, later, shared) {
        Sequel::Unknown
    } else {
        Sequel::Replacement
    }
}

/// Under another name and within days, a file that lacks half of the rows may be one customer's or one site's.
fn may_be_an_extract(earlier: &Outline<'_>, later: &Outline<'_>, shared: usize) -> bool {
    let is_soon = earlier.date().zip(later.date()).is_some_and(|(first, last)| last - first <= FRESH_DAYS);
    let open = earlier.entries.values().filter(|it| !it.open.is_zero()).count();
    is_soon && shared * 2 <= open && !earlier.source.is_named_like(later.source) && !earlier.lists_a_period()
}

fn sharing_nothing(earlier: &Outline<'_>, later: &Outline<'_>) -> Sequel {
    let [before, after] = [earlier.source, later.source];
    let carried = carried_over(earlier, later);
    let shares_a_party = !earlier.parties.is_disjoint(&later.parties);
    let days_apart = later.reach().zip(earlier.reach()).map_or(0, |(last, first)| last - first);
    let is_named_alike = before.is_named_like(after);
    let lists_a_period = later.lists_a_period() && after.stated_on.is_none();
    if lists_a_period || before.is_titled_apart_from(after) || (carried >= TELLING_ROWS && !is_named_alike) {
        return Sequel::Part;
    }
    if earlier.date().is_none() || later.date().is_none() {
        let could_follow = carried == 0 && days_apart > FRESH_DAYS && before.file != after.file;
        let is_akin = shares_a_party || plain_words(&before.stem()) == plain_words(&after.stem());
        return if (could_follow && is_akin) || are_downloaded_twice(earlier, later) {
            Sequel::Unknown
        } else {
            Sequel::Part
        };
    }
    let is_titled_alike = before.stated_on.is_some() && after.stated_on.is_some();
    let follows = days_apart > FRESH_DAYS && (shares_a_party || carried == 0 || !later.is_ledger());
    let is_same_report = is_named_alike || (is_titled_alike && follows);
    let is_snapshot = !later.is_ledger() || after.lists_open_items();
    if is_same_report && is_snapshot && carried < TELLING_ROWS {
        Sequel::Replacement
    } else {
        Sequel::Unknown
    }
}
