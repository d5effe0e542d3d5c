//! `wco db copy`, of the stores that releases wrote.

use crate::released::{self, assert_kept};
use crate::server::postgres;
use crate::user::{User, assert_holds};

#[track_caller]
fn assert_refused(user: &User, url: &str, words: &[&str]) {
    let done = user.run(&["db", "copy", url]);
    assert_eq!(done.status, Some(1), "{}", done.err);
    assert_holds(&done.err, words);
    assert!(!done.err.contains("s3cret"), "{}", done.err);
}

#[test]
#[ignore = "needs WCO_TEST_POSTGRES, which scripts/with-postgres sets"]
fn a_copy_holds_every_row_reads_as_the_file_did_and_goes_on_working() {
    for user in released::users() {
        let (moved, database) = postgres::user();
        let url = database.url.as_str();
        let rows = user.json(&["db", "copy", url])["rows"].as_i64();
        assert_eq!(rows, Some(database.count_all_rows()));
        assert_refused(&user, url, &["empty"]);
        assert_eq!(rows, Some(database.count_all_rows()));

        for (command, old) in &released::printed(&user) {
            assert_kept(old, &moved.json(&Vec::from_iter(command.split(' '))), command);
        }
        let runs = |user: &User| user.json(&["runs", "list"]).as_array().unwrap().len();
        assert_eq!(moved.analyzes(&[])["saved"], true);
        assert_eq!(runs(&moved), runs(&user) + 1);
        assert_refused(&moved, url, &["SQLite", "pg_dump"]);
    }
}

#[test]
fn a_copy_needs_a_store_and_a_database_that_answers() {
    let user = User::with_books(&[]);
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let url = format!("postgres://wco:s3cret@{closed}/wco");
    assert_refused(&user, &url, &["no store to copy"]);
    assert!(!user.path("wco.db").exists());
    user.analyzes(&[]);
    assert_refused(&user, &url, &["cannot be reached"]);
    assert_refused(&user, "other.db", &["URL"]);
    assert!(!user.path("other.db").exists());
}
