//! A PostgreSQL that stops answering. Its own `pg_sleep` stands in for the stall.

use std::time::Duration;

use super::Site;
use crate::Problem;
use crate::database::{Database, sql};
use crate::postgres::Postgres;

async fn impatient() -> Postgres {
    let site = Site::on_postgres();
    let mut postgres = Postgres::open(&site.place()).await.unwrap();
    postgres.answer_limit = Duration::from_secs(3);
    postgres
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs WCO_TEST_POSTGRES, which scripts/with-postgres sets"]
async fn the_limit_ends_a_stalled_write_and_not_a_long_one() {
    let postgres = impatient().await;
    let stalled = postgres.write(vec![sql!("SELECT pg_sleep(60)")]).await;
    assert_eq!(stalled, Err(Problem::Unreachable("it did not answer".to_owned())));
    // This would stall too, if it were given the same connection.
    let long = (0..40).map(|_| sql!("SELECT pg_sleep(0.1)")).collect();
    assert_eq!(postgres.write(long).await, Ok(()));
}
