//! Carries an account's statements back with those that earlier books held.

use wco_ledger::{Books, Date, Statement};

/// Adds what `earlier` shows before the first day of each account. Returns whether that is anything.
pub fn join_statements(later: &mut Vec<Statement>, earlier: &[Statement]) -> bool {
    let mut added = Vec::new();
    for old in earlier {
        // A statement with no number is called by its file, which may be named anew each week.
        let leads_to = |new: &Statement| {
            let eve = new.first_day().map(|day| day - 1);
            let opening = eve.and_then(|eve| new.balance_on(eve)).filter(|it| !it.is_zero());
            opening.is_some() && opening == eve.and_then(|eve| old.balance_on(eve))
        };
        let in_currency = || later.iter().filter(|it| it.currency == old.currency);
        let same = in_currency()
            .find(|it| it.account == old.account)
            .or_else(|| in_currency().find(|it| leads_to(it)));
        let account = same.map_or(&old.account, |it| &it.account);
        let known_from =
            in_currency().filter(|it| it.account == *account).filter_map(Statement::first_day).min();
        let mut own = Statement { account: account.clone(), ..old.clone() };
        if let Some(eve) = known_from.map(|day| day - 1) {
            own.closing = own.balance_on(eve);
            own.closed_on = own.closed_on.map(|day| day.min(eve));
            own.movements.retain(|it| it.date <= eve);
        }
        added.extend((!own.movements.is_empty()).then_some(own));
    }
    let has_grown = !added.is_empty();
    later.splice(0..0, added);
    has_grown
}

/// The first day from which every account that has statements has them.
pub fn statements_reach(books: &Books) -> Option<Date> {
    let first_day = |one: &Statement| {
        let own =
            books.statements.iter().filter(|it| it.account == one.account && it.currency == one.currency);
        own.filter_map(Statement::first_day).min()
    };
    books.statements.iter().filter_map(first_day).max()
}
