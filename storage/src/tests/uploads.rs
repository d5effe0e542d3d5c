//! The log of changes to uploads, and stores from before it.

use jiff::Timestamp;
use refinery::Target;
use rusqlite::Connection;
use wco_ledger::{CompanyId, SourceFile};
use wco_report::{ChangeNumber, UploadedFile};

use super::Site;
use crate::{NewChange, Store, migrations};

super::on_both!(a_number_is_taken_once_and_what_it_set_aside_is_kept);

fn ledger(text: &str) -> SourceFile {
    SourceFile { name: "ledger.csv".to_owned(), bytes: text.into() }
}

async fn put(store: &Store, number: u32, text: &str, set_aside: Vec<UploadedFile>) -> bool {
    let company = CompanyId::new("acme");
    store.add_company(&company).await.unwrap();
    let file = ledger(text);
    let change = NewChange {
        number: ChangeNumber(number),
        by: &"cfo".parse().unwrap(),
        at: Timestamp::UNIX_EPOCH,
        summary: String::new(),
        new: vec![&file],
        restored: Vec::new(),
        set_aside,
    };
    store.change_uploads(&company, change).await.unwrap()
}

async fn a_number_is_taken_once_and_what_it_set_aside_is_kept(site: &Site) {
    let store = site.open().await.unwrap();
    let company = CompanyId::new("acme");
    assert!(put(&store, 1, "first", Vec::new()).await);
    let first = store.uploads(&company).await.unwrap();
    assert!(put(&store, 2, "second", first.clone()).await);
    assert!(!put(&store, 2, "late", first).await);

    let in_use = store.uploads(&company).await.unwrap();
    assert_eq!(store.uploaded_files(&company, &in_use).await.unwrap(), [ledger("second")]);
    let change = store.upload_changes(&company, 1).await.unwrap().remove(0);
    assert_eq!(change.added, in_use);
    assert_eq!(store.uploaded_files(&company, &change.set_aside).await.unwrap(), [ledger("first")]);
}

#[tokio::test(flavor = "multi_thread")]
async fn uploads_from_before_the_log_are_whole_and_can_be_replaced() {
    let source = Site::new();
    put(&source.open().await.unwrap(), 1, "first", Vec::new()).await;
    let old = Site::new();
    let mut connection = Connection::open(old.path()).unwrap();
    migrations::runner().unwrap().set_target(Target::Version(5)).run(&mut connection).unwrap();
    connection.execute("ATTACH ?1 AS source", [source.place()]).unwrap();
    for table in ["companies", "parts", "blobs", "blob_parts", "uploads"] {
        connection.execute(&format!("INSERT INTO main.{table} SELECT * FROM source.{table}"), []).unwrap();
    }
    drop(connection);
    assert_eq!(old.select::<i64>("SELECT max(version) FROM wco_migrations"), 5);

    let store = old.open().await.unwrap();
    let company = CompanyId::new("acme");
    let before = store.uploads(&company).await.unwrap();
    assert!(put(&store, 1, "second", before.clone()).await);
    assert_eq!(store.uploaded_files(&company, &before).await.unwrap(), [ledger("first")]);
}
