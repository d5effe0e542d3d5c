use std::process::{Command, Stdio};
use std::{env, fs, io};

use tokio::task::JoinSet;

use super::Site;
use super::sample::Sample;
use crate::{Problem, Store, migrations};

#[cfg(unix)]
#[tokio::test]
async fn a_new_store_and_its_folders_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::new();
    let root = site.folder.path();
    let _store = Store::open(root.join("a/b/wco.db").to_str().unwrap()).await.unwrap();
    for (name, mode) in [("a", 0o700), ("a/b/wco.db", 0o600), ("a/b/wco.db-wal", 0o600)] {
        assert_eq!(fs::metadata(root.join(name)).unwrap().permissions().mode() & 0o777, mode, "{name}");
    }
}

async fn many_can_open_a_new_store_and_save_at_once(site: &Site) {
    let mut tasks = JoinSet::new();
    for number in [1, 1, 2, 2, 3, 4] {
        let place = site.place();
        tasks.spawn(
            async move { Store::open(&place).await?.save_run(Sample::new("acme", number).run()).await },
        );
    }
    tasks.join_all().await.into_iter().for_each(Result::unwrap);
    assert_eq!(site.select::<i64>("SELECT count(*) FROM runs"), 4);
}

/// The race to make the file is seldom lost in one try.
#[tokio::test(flavor = "multi_thread")]
async fn many_can_make_a_new_file_time_after_time() {
    for _ in 0..4 {
        many_can_open_a_new_store_and_save_at_once(&Site::new()).await;
    }
}

/// Locks between processes are not those between threads, so this test runs copies of itself.
#[tokio::test]
async fn many_processes_can_open_a_new_store_and_save_at_once() {
    const NAME: &str = "tests::opening::many_processes_can_open_a_new_store_and_save_at_once";
    if let (Ok(path), Ok(number)) = (env::var("WCO_TEST_STORE"), env::var("WCO_TEST_RUN")) {
        let sample = Sample::new("acme", number.parse().unwrap());
        // Input ends for all the copies together, once the last has been started.
        io::read_to_string(io::stdin()).unwrap();
        return Store::open(&path).await.unwrap().save_run(sample.run()).await.unwrap();
    }
    let site = Site::new();
    let mut copies = ["1", "1", "2", "2", "3", "4", "5", "6"].map(|number| {
        let mut copy = Command::new(env::current_exe().unwrap());
        copy.args(["--exact", NAME]).env("WCO_TEST_STORE", site.path()).env("WCO_TEST_RUN", number);
        copy.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
    });
    copies.iter_mut().for_each(|copy| copy.stdin = None);
    for output in copies.map(|copy| copy.wait_with_output().unwrap()) {
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    assert_eq!(site.select::<i64>("SELECT count(*) FROM runs"), 6);
}

#[tokio::test]
async fn every_key_starts_with_the_company() {
    let site = Site::new();
    site.open().await.unwrap();
    let without: String = site.select(
        "SELECT group_concat(t.name ORDER BY t.name) FROM sqlite_schema t
         WHERE type = 'table' AND NOT EXISTS (
             SELECT 1 FROM pragma_table_info(t.name) c WHERE c.name = 'company_id' AND pk = 1 AND \"notnull\")",
    );
    // People are known before their company is.
    assert_eq!(without, format!("attempts,invitations,users,{}", migrations::HISTORY_TABLE));
    let tables: usize = site.select("SELECT count(*) FROM sqlite_schema WHERE type = 'table'");
    assert_eq!(crate::moving::TABLES.len(), tables - 1, "a copy must take every table");
}

super::on_both!(a_newer_store_is_refused, many_can_open_a_new_store_and_save_at_once);

async fn a_newer_store_is_refused(site: &Site) {
    site.open().await.unwrap();
    site.execute(
        "INSERT INTO wco_migrations SELECT 999, name, applied_on, checksum FROM wco_migrations LIMIT 1",
    );
    let error = site.open().await.err().unwrap();
    assert!(matches!(error.problem, Problem::Newer { found: 999, .. }), "{error}");
}

#[tokio::test]
async fn other_files_are_refused_and_left_alone() {
    let (text, database) = (Site::new(), Site::new());
    fs::write(text.path(), "invoice,customer,issued,amount\n").unwrap();
    database.execute("CREATE TABLE photos (name)");
    for site in [text, database] {
        let before = fs::read(site.path()).unwrap();
        assert_eq!(site.open().await.err().unwrap().problem, Problem::NotAStore);
        assert_eq!(fs::read(site.path()).unwrap(), before);
    }
}

#[tokio::test]
async fn a_path_that_cannot_be_written_is_named() {
    let site = Site::new();
    fs::write(site.path(), "").unwrap();
    for path in [site.path().join("under a file.db"), site.folder.path().to_owned(), "".into()] {
        let path = path.to_str().unwrap();
        let error = Store::open(path).await.err().unwrap();
        assert!(error.to_string().starts_with(&format!("The store at {path} cannot be opened")), "{error}");
    }
}

#[tokio::test]
async fn a_url_that_fails_is_named_without_its_password() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (url, said) in [
        (format!("postgres://wco:s3cret@{closed}/wco"), "cannot be reached"),
        (format!("postgresql://{closed}/wco?user=wco&password=s3cret"), "cannot be reached"),
        (format!("postgres://wco:s3cret@{closed}/wco?colour=red"), "has a URL that cannot be read"),
        (format!("mysql://wco:s3cret@{closed}/wco"), "is not supported"),
        (
            format!("postgres://wco:s3cret@{closed}/wco?sslrootcert=absent.pem"),
            "sslrootcert, absent.pem, that",
        ),
        (format!("postgres://wco:s3cret@{closed}/wco?sslrootcert=Cargo.toml"), "it holds no certificate"),
        ("host=localhost user=wco password=s3cret".to_owned(), "is given as keywords"),
        ("sslmode=require password = 's3cret://'".to_owned(), "is given as keywords"),
        ("Server=localhost;Pwd=s3cret".to_owned(), "is given as keywords"),
    ] {
        let error = Store::open(&url).await.err().unwrap();
        assert!(error.to_string().contains(said), "{error}");
        assert!(!format!("{error} {error:?}").contains("s3cret") && !fs::exists(&url).unwrap());
    }
    assert!(!crate::has_keywords("/data/user=ann/wco.db"));
}

/// `WCO_TEST_POSTGRES_TLS` is the URL of a server that a private authority vouches for, with its `sslrootcert`.
#[tokio::test]
#[ignore = "needs WCO_TEST_POSTGRES_TLS, which scripts/with-postgres sets"]
async fn a_private_authority_is_trusted_only_when_it_is_named() {
    let url = env::var("WCO_TEST_POSTGRES_TLS").expect("WCO_TEST_POSTGRES_TLS");
    Store::open(&url).await.unwrap().ping().await.unwrap();
    let unnamed = format!("{}?sslmode=require", url.split('?').next().unwrap());
    let error = Store::open(&unnamed).await.err().unwrap();
    assert!(error.to_string().contains("UnknownIssuer"), "{error}");
}

/// Users' stores record these checksums, and would not open if one changed.
#[test]
fn released_migrations_are_unchanged() {
    let runner = migrations::runner().unwrap();
    let steps: Vec<_> =
        runner.get_migrations().iter().map(|step| (step.version(), step.checksum())).collect();
    assert_eq!(
        steps[..5],
        [
            (1, 14_565_513_330_056_809_637),
            (2, 12_057_723_193_889_924_997),
            (3, 8_765_219_555_051_489_078),
            (4, 12_102_744_882_256_224_594),
            (5, 17_683_808_175_960_628_710),
        ]
    );
}
