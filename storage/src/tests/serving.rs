//! What servers share: leases, sessions, and moving a store.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use wco_ledger::CompanyId;
use wco_report::{Job, Member, Role};

use super::Site;
use super::sample::Sample;
use crate::{Credential, Problem, SecretHash, Store};

super::on_both!(
    a_job_has_one_holder_until_its_lease_runs_out,
    a_credential_acts_within_its_role_and_its_time,
    a_copy_holds_all_that_the_store_did
);

fn at(second: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_secs(second)
}

fn job(id: &str, attempts: u32) -> Job {
    let job = json!({"id": id, "company": "acme", "due_at": at(10), "kind": "analysis", "skip_bad_rows": false, "state": "waiting", "attempts": attempts, "stage": "", "agents": {}});
    serde_json::from_value(job).unwrap()
}

async fn a_job_has_one_holder_until_its_lease_runs_out(site: &Site) {
    let store = site.open().await.unwrap();
    store.add_company(&CompanyId::new("acme")).await.unwrap();
    for id in ["a", "a", "b"] {
        store.queue_job(&job(id, 0)).await.unwrap();
    }
    let free = async |now| store.free_jobs(at(now)).await.unwrap().len();
    assert_eq!([free(9).await, free(10).await], [0, 2]);

    let (first, second) = (job("a", 1), job("a", 2));
    let take = async |job, now| store.take_job(job, at(now), at(now + 30)).await.unwrap();
    let (one, other) = tokio::join!(take(&first, 10), take(&first, 10));
    assert!(one != other);
    assert!(store.update_job(&first, Some(at(60))).await.unwrap());
    assert_eq!([free(59).await, free(60).await], [0, 2], "a company's jobs wait for the one under way");
    assert_eq!([take(&second, 59).await, take(&second, 60).await], [false, true]);
    assert!(!store.update_job(&first, None).await.unwrap(), "the first holder has lost it");
    assert!(store.update_job(&second, None).await.unwrap());
    assert_eq!(free(999).await, 1);
}

async fn a_credential_acts_within_its_role_and_its_time(site: &Site) {
    let store = site.open().await.unwrap();
    let member = Member {
        company: CompanyId::new("acme"),
        user: "cfo".parse().unwrap(),
        role: Role::Approver,
        is_owner: false,
    };
    store.set_member(&member).await.unwrap();
    for (secret, most_role, expires_at) in
        [("token", Role::Analyst, None), ("session", Role::Admin, Some(at(100)))]
    {
        let (company, user, hash) = (member.company.clone(), member.user.clone(), SecretHash::of(secret));
        store
            .add_credential(&Credential { hash, company, user, most_role, created_at: at(0), expires_at })
            .await
            .unwrap();
    }
    for (secret, is_session, now, wanted) in [
        ("token", false, 999, Some(Role::Analyst)),
        ("token", true, 1, None),
        ("session", true, 99, Some(Role::Approver)),
        ("session", true, 100, None),
        ("session", false, 1, None),
    ] {
        let holder = store.holder(&SecretHash::of(secret), is_session, at(now)).await.unwrap();
        assert_eq!(holder.map(|it| it.role), wanted, "{secret} {is_session} {now}");
    }
}

/// A backup on SQLite, and a move to PostgreSQL.
async fn a_copy_holds_all_that_the_store_did(target: &Site) {
    let (source, sample) = (Site::new(), Sample::new("acme", 1));
    let store = source.open().await.unwrap();
    store.save_run(sample.run()).await.unwrap();
    store.queue_job(&job("a", 0)).await.unwrap();
    let copy = async |store: &Store| match &target.url {
        Some(url) => store.copy_to(url).await.map(drop),
        None => Store::back_up(store.location(), &target.path()).await,
    };
    copy(&store).await.unwrap();
    assert!(matches!(copy(&store).await.unwrap_err().problem, Problem::NotEmpty | Problem::Exists));

    let (copied, company) = (target.open().await.unwrap(), &sample.report.company_id);
    assert_eq!(target.row_counts(), source.row_counts());
    assert_eq!(copied.report(company, sample.report.run).await.unwrap().as_ref(), Some(&sample.report));
    assert_eq!(copied.runs(company, 9).await.unwrap(), [sample.report.summary()]);
    assert_eq!(copied.free_jobs(at(10)).await.unwrap(), [job("a", 0)]);
}
