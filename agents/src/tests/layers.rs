//! The crate's modules import in one direction.

use std::fs;
use std::path::{Path, PathBuf};

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it != "rs") || path.ends_with("tests.rs") => Vec::new(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn each_group_of_modules_uses_only_those_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let (declared, crate_paths) = (crate::pattern(r"mod (\w+);"), crate::pattern(r"crate::(\{[^}]*\}|\w+)"));
    let mut above = Vec::new();
    for group in root.split("\n\n").filter(|group| !group.contains("cfg(test)")) {
        let modules: Vec<_> = declared.captures_iter(group).map(|it| it[1].to_owned()).collect();
        for module in &modules {
            for file in files(&source.join(module)) {
                let text = fs::read_to_string(&file).unwrap();
                for path in crate_paths.captures_iter(&text) {
                    let used = path[1].split(['{', '}', ',']).map(str::trim).filter(|it| !it.is_empty());
                    let wrong: Vec<_> =
                        used.filter(|it| it != module && !above.iter().any(|own| own == it)).collect();
                    assert!(wrong.is_empty(), "{} uses {wrong:?}", file.display());
                }
            }
        }
        above.extend(modules);
    }
    assert!(above.len() > 10);
}
