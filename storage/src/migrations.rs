//! The store's format, as numbered steps.

use refinery::{Migration, Runner};

use crate::Problem;

/// In order from V1, so the last one's number is their count.
const MIGRATIONS: &[(&str, &str)] = &[
    ("V1__runs", include_str!("../migrations/V1__runs.sql")),
    ("V2__learning", include_str!("../migrations/V2__learning.sql")),
    ("V3__server", include_str!("../migrations/V3__server.sql")),
    ("V4__notebook", include_str!("../migrations/V4__notebook.sql")),
    ("V5__treasury", include_str!("../migrations/V5__treasury.sql")),
    ("V6__upload_changes", include_str!("../migrations/V6__upload_changes.sql")),
    ("V7__books", include_str!("../migrations/V7__books.sql")),
];

pub const LATEST: i64 = MIGRATIONS.len() as i64;

/// Records the steps that a store has taken.
pub const HISTORY_TABLE: &str = "wco_migrations";

/// Takes all outstanding steps in one transaction.
pub fn runner() -> Result<Runner, Problem> {
    // A step's checksum is stored, and must not depend on the line endings of a checkout.
    let steps = MIGRATIONS.iter().map(|(name, sql)| Migration::unapplied(name, &sql.replace('\r', "")));
    let steps = steps.collect::<Result<Vec<_>, _>>().map_err(Problem::failed)?;
    let mut runner = Runner::new(&steps).set_grouped(true);
    runner.set_migration_table_name(HISTORY_TABLE);
    Ok(runner)
}

pub fn refuse_newer(found: i64) -> Result<(), Problem> {
    if found > LATEST { Err(Problem::Newer { found, known: LATEST }) } else { Ok(()) }
}
