//! Stores that released versions wrote. Each archive in `tests/released` holds one, with what some commands then
//! printed. None is ever changed: a new format adds an archive.

use std::fs::File;

use serde_json::Value;

use crate::user::User;

/// Fields may have been added.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, place: &str) {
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

#[test]
fn every_released_store_opens_whole_and_takes_a_new_run() {
    let archives: Vec<_> =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released")).unwrap().collect();
    assert!(!archives.is_empty());
    for archive in archives {
        let user = User::with_books(&[]);
        zip::ZipArchive::new(File::open(archive.unwrap().path()).unwrap())
            .unwrap()
            .extract(user.path(""))
            .unwrap();
        let printed: Value = serde_json::from_reader(File::open(user.path("printed.json")).unwrap()).unwrap();
        // The first round converts each run's books, and the second reads what that stored.
        let printed = printed.as_object().unwrap();
        for (command, old) in printed.iter().chain(printed) {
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
