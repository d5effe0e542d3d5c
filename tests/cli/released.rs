//! Stores that released versions wrote. Each archive in `tests/released` holds one, with what some commands then
//! printed. None is ever changed: a new format adds an archive.

use std::fs::File;

use serde_json::{Map, Value};

use crate::user::User;

/// Fields may have been added.
#[track_caller]
pub fn assert_kept(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => {
            old.iter().for_each(|(key, it)| assert_kept(it, &new[key], &format!("{place}.{key}")))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, place))
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

/// For each archive, a user whose store it is.
pub fn users() -> Vec<User> {
    let unpack = |archive: std::io::Result<std::fs::DirEntry>| {
        let (user, archive) = (User::with_books(&[]), File::open(archive.unwrap().path()).unwrap());
        zip::ZipArchive::new(archive).unwrap().extract(user.path("")).unwrap();
        user
    };
    let archives = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released")).unwrap();
    let users: Vec<_> = archives.map(unpack).collect();
    assert!(!users.is_empty());
    users
}

/// Each command that the release ran, with what it printed.
pub fn printed(user: &User) -> Map<String, Value> {
    serde_json::from_slice(&std::fs::read(user.path("printed.json")).unwrap()).unwrap()
}

#[test]
fn every_released_store_opens_whole_and_takes_a_new_run() {
    for user in users() {
        let printed = printed(&user);
        // The first round converts each run's books, and the second reads what that stored.
        for (command, old) in printed.iter().chain(&printed) {
            assert_kept(old, &user.json(&Vec::from_iter(command.split(' '))), command);
        }
        assert_eq!(user.analyzes(&[])["saved"], true);
    }
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let user = User::with_books(&[]);
    user.reads(&["generate", "share"]);
    for file in [
        "completions/wco.bash",
        "completions/_wco",
        "completions/wco.fish",
        "man/wco.1",
        "man/wco-treasury-plan.1",
    ] {
        assert!(
            std::fs::read_to_string(user.path("share").join(file)).unwrap().contains("treasury"),
            "{file}"
        );
    }
}

#[test]
fn a_backup_leaves_a_released_store_as_it_was() {
    let user = User::with_books(&[]);
    let archive = File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1.0.zip")).unwrap();
    zip::ZipArchive::new(archive).unwrap().extract(user.path("")).unwrap();
    user.json(&["db", "backup", "copy.db"]);
    let has = |file, table: &str| {
        std::fs::read(user.path(file)).unwrap().windows(table.len()).any(|it| it == table.as_bytes())
    };
    // Only a later migration makes the second table.
    for file in ["wco.db", "copy.db"] {
        assert_eq!(["run_files", "run_books"].map(|table| has(file, table)), [true, false], "{file}");
    }
}
