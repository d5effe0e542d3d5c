use wco_ledger::{Books, CompanyId, SourceFile};

use super::Site;
use super::sample::Sample;
use crate::part::PART_BYTES;
use crate::{NewRun, PackedBooks, Problem, RunFiles, Store};

super::on_both!(
    a_run_reads_back_equal_after_reopening,
    advice_and_scores_get_rows_of_their_own,
    a_company_sees_only_its_own_runs,
    runs_are_listed_newest_first_and_found_by_either_end,
    a_retry_is_harmless_and_other_content_under_its_id_is_refused,
    a_failure_part_way_stores_nothing,
    unchanged_files_are_not_stored_again,
    a_ledger_that_gained_and_lost_rows_adds_little_more_than_those_rows,
    an_altered_file_is_noticed,
    a_write_that_clashes_with_another_is_tried_again,
    any_text_reads_back,
    books_read_back_as_they_were_read_and_are_never_replaced,
);

async fn store_with(site: &Site, samples: &[&Sample]) -> Store {
    let store = site.open().await.unwrap();
    for sample in samples {
        store.save_run(sample.run()).await.unwrap();
    }
    store
}

async fn assert_holds(store: &Store, sample: &Sample) {
    let Sample { report, files, skip_bad_rows, flows, calls } = sample.clone();
    let (company, run) = (&sample.report.company_id, report.run);
    let books = RunFiles { files, as_of: report.as_of, skip_bad_rows };
    assert!(store.runs(company, usize::MAX).await.unwrap().contains(&report.summary()));
    assert_eq!(store.report(company, run).await.unwrap(), Some(report));
    assert!(store.run_files(company, run).await.unwrap() == Some(books));
    assert_eq!(store.flows(company, run).await.unwrap(), flows);
    assert_eq!(store.model_calls(company, run).await.unwrap(), calls);
}

async fn a_run_reads_back_equal_after_reopening(site: &Site) {
    let mut sample = Sample::new("acme", 1);
    let bytes = (0..=250).cycle().take(PART_BYTES * 9).collect();
    sample.files.push(SourceFile { name: "parts that repeat.csv".into(), bytes });
    let store = store_with(site, &[&sample]).await;
    drop(store);
    let store = site.open().await.unwrap();
    tokio::spawn(async move { assert_holds(&store, &sample).await }).await.unwrap();
}

async fn advice_and_scores_get_rows_of_their_own(site: &Site) {
    let _store = store_with(site, &[&Sample::new("acme", 1)]).await;
    let row: String = site.select(
        "SELECT concat_ws('|', lever_key, r.agent, author, state, title, cash_released, annual_profit,
             one_off_profit, source, judge, rubric, overall, relevance, relevance_reason, actionability,
             actionability_reason, financial_impact, financial_impact_reason, risk_awareness,
             risk_awareness_reason)
         FROM recommendations r JOIN evaluations USING (company_id, recommendation_id)",
    );
    let advice = "chase|cash_flow|model|EXPLORING|Chase O'Neil'); --|1200.10|96.00|-3.50";
    assert_eq!(row, format!("{advice}|run|judge-1|v1|7.55|8|r|7|a|9|f|6|k"));
}

async fn a_company_sees_only_its_own_runs(site: &Site) {
    let (ours, mut theirs) = (Sample::new("acme", 1), Sample::new("' OR ''='", 2));
    theirs.calls.clear();
    let store = store_with(site, &[&ours, &theirs]).await;
    let (acme, other, run) = (&ours.report.company_id, &theirs.report.company_id, ours.report.run);
    assert_eq!(store.companies().await.unwrap(), [other.clone(), acme.clone()]);
    assert_eq!(store.runs(other, 9).await.unwrap(), [theirs.report.summary()]);
    assert_eq!(store.find_runs(other, &run.short()).await.unwrap(), []);
    assert_eq!(store.report(other, run).await.unwrap(), None);
    assert_eq!(store.run_files(other, run).await.unwrap(), None);
    assert_eq!(store.flows(other, run).await.unwrap(), []);
    assert_eq!(store.model_calls(other, run).await.unwrap(), []);
    assert!(!store.has_used_provider(other, "gemini").await.unwrap());
    assert!(!store.has_used_provider(acme, "openai").await.unwrap());
    assert!(store.has_used_provider(acme, "gemini").await.unwrap());
    assert_holds(&store, &theirs).await;
}

async fn runs_are_listed_newest_first_and_found_by_either_end(site: &Site) {
    let samples: Vec<_> = (0..22).rev().map(|number| Sample::new("acme", number)).collect();
    let store = store_with(site, &samples.iter().collect::<Vec<_>>()).await;
    let acme = CompanyId::new("acme");
    let summaries: Vec<_> = samples.iter().map(|sample| sample.report.summary()).collect();
    assert_eq!(store.runs(&acme, 99).await.unwrap(), summaries);
    assert_eq!(store.runs(&acme, 2).await.unwrap(), summaries[..2]);

    let ids: Vec<_> = summaries.iter().map(|summary| summary.run).collect();
    let (whole, too_long) = (ids[1].to_string(), format!("0{}", ids[1]));
    for (fragment, found) in [
        ("019d", &ids[..Store::MATCH_LIMIT]),
        ("AB15", &ids[..1]),
        (&whole, &ids[1..2]),
        (&too_long, &[]),
        ("7000", &[]),
        ("%", &[]),
        ("ab1_", &[]),
    ] {
        assert_eq!(store.find_runs(&acme, fragment).await.unwrap(), found, "{fragment}");
    }
}

async fn a_retry_is_harmless_and_other_content_under_its_id_is_refused(site: &Site) {
    let sample = Sample::new("acme", 1);
    let store = store_with(site, &[&sample]).await;
    let before = site.row_counts();
    store.save_run(sample.run()).await.unwrap();
    let edits: [fn(&mut Sample); 6] = [
        |other| other.report.ccc.dpo = Some(1.0),
        |other| other.files[0].bytes.push(b'x'),
        |other| other.files[0].name.push('x'),
        |other| other.skip_bad_rows = false,
        |other| other.flows.clear(),
        |other| other.calls[1].milliseconds += 1,
    ];
    for edit in edits {
        let mut other = sample.clone();
        edit(&mut other);
        let error = store.save_run(other.run()).await.unwrap_err();
        assert_eq!(error.problem, Problem::RunConflict(sample.report.run));
    }
    assert_eq!(site.row_counts(), before);
    assert_holds(&store, &sample).await;
}

async fn a_failure_part_way_stores_nothing(site: &Site) {
    let store = store_with(site, &[]).await;
    let sample = Sample::new("acme", 1);
    site.trigger(
        "model_calls",
        "new.ordinal = 1",
        ["SELECT raise(ABORT, 'the last row')", "RAISE 'the last row'"],
    );
    let error = store.save_run(sample.run()).await.unwrap_err();
    assert!(matches!(&error.problem, Problem::Failed(why) if why.contains("the last row")), "{error}");
    assert_eq!(site.row_counts(), [0; 9]);

    site.execute(if site.url.is_some() { "DROP TRIGGER t ON model_calls" } else { "DROP TRIGGER t" });
    store.save_run(sample.run()).await.unwrap();
    assert_holds(&store, &sample).await;
}

async fn unchanged_files_are_not_stored_again(site: &Site) {
    let (first, mut second) = (Sample::new("acme", 1), Sample::new("acme", 2));
    second.files.reverse();
    let store = store_with(site, &[&first]).await;
    site.execute("CREATE TABLE offered (hash TEXT)");
    site.trigger("parts", "TRUE", ["INSERT INTO offered VALUES (new.hash)"; 2]);
    store.save_run(second.run()).await.unwrap();
    assert_eq!(site.select::<i64>("SELECT count(*) FROM offered"), 1, "only the report is new");
    assert_eq!(site.select::<i64>("SELECT count(DISTINCT books_hash) FROM runs"), 1);
    assert_holds(&store, &second).await;
}

async fn a_ledger_that_gained_and_lost_rows_adds_little_more_than_those_rows(site: &Site) {
    let with_rows = |number, rows: std::ops::Range<u64>| {
        let mut sample = Sample::new("acme", number);
        let rows: String =
            rows.map(|row| format!("{row},Customer {},{}\n", row % 977, row * row % 999_983)).collect();
        sample.files[0].bytes = rows.into_bytes();
        sample
    };
    let (first, second) = (with_rows(1, 0..200_000), with_rows(2, 1_000..202_000));
    let store = store_with(site, &[&first]).await;
    let stored = || site.select::<i64>("SELECT sum(length(zstd)) FROM parts");
    let before = stored();
    store.save_run(second.run()).await.unwrap();
    assert!(stored() - before < before / 4, "{before} bytes became {}", stored());
    assert_holds(&store, &first).await;
    assert_holds(&store, &second).await;
}

async fn an_altered_file_is_noticed(site: &Site) {
    let flows =
        "(SELECT zstd FROM runs JOIN blob_parts b ON b.hash = flows_hash JOIN parts p ON p.hash = part_hash)";
    let sample = Sample::new("acme", 1);
    let store = store_with(site, &[&sample]).await;
    for replacement in [flows, "substr(zstd, 1, 1)"] {
        site.execute(&format!(
            "UPDATE parts SET zstd = {replacement}
             WHERE hash IN (SELECT part_hash FROM blob_parts JOIN run_files USING (hash))"
        ));
        let error = store.run_files(&sample.report.company_id, sample.report.run).await.unwrap_err();
        assert!(error.to_string().contains("is damaged (receivables.csv of run"), "{error}");
    }
}

/// SQLite has one writer, so nothing clashes there.
async fn a_write_that_clashes_with_another_is_tried_again(site: &Site) {
    let (store, sample) = (store_with(site, &[]).await, Sample::new("acme", 1));
    if site.url.is_some() {
        site.execute("CREATE SEQUENCE tries");
        site.trigger(
            "runs",
            "TRUE",
            ["", "IF nextval('tries') < 3 THEN RAISE serialization_failure; END IF"],
        );
    }
    store.save_run(sample.run()).await.unwrap();
    assert_holds(&store, &sample).await;
    assert!(site.url.is_none() || site.select::<i64>("SELECT last_value FROM tries") == 3);
}

async fn any_text_reads_back(site: &Site) {
    let mut sample = Sample::new("acme", 1);
    sample.report.company = "nul \0, \u{FDD0}0, \\0 and 株式会社".into();
    assert_holds(&store_with(site, &[&sample]).await, &sample).await;
}

const EVERY_TABLE: [(&str, &str); 11] = [
    (
        "company.toml",
        "name = 'Acme'\ncurrency = 'USD'\nas_of = 2026-03-31\nsales_tax_rate = 0.2\npayment_runs = ['Thursday']\n\
         [facility]\nlimit = 900\ndrawn = 100\n[tax]\nperiod = 'quarterly'\ndays_to_pay = 37\n\
         [assumptions]\nchase_days = 9\n",
    ),
    (
        "receivables.csv",
        "invoice,customer,issued,amount,terms,currency,entity,disputed,promised_on\n\
         1,Müller,2026-03-02,100.10,2/10 net 30,EUR,North,yes,2026-04-09\n2,South,2026-03-03,50,EOM,USD,North,,\n\
         3,Birch,2026-01-05,70,net 30,USD,South,,\n",
    ),
    (
        "payables.csv",
        "invoice,supplier,issued,due,amount,hold,critical\nB1,Fir,2026-03-02,2026-04-01,40,yes,\n",
    ),
    ("payments.csv", "side,invoice,date,amount\nreceivable,3,2026-02-09,70\n"),
    ("inventory.csv", "sku,on_hand,unit_cost,supplier,lead_time_days\nP-1,10,0.125,Fir,14\n"),
    ("usage.csv", "sku,date,quantity\nP-1,2026-03-10,2.5\n"),
    ("financials.csv", "month,revenue,cogs\n2026-02,300,200\n"),
    ("bank.csv", "Date,Description,Amount,Balance\n2026-03-30,Birch,100,3900\n2026-03-31,Oak,-150,3750\n"),
    ("schedule.csv", "name,amount,date,repeat\nRent,-100,2026-04-15,monthly\n"),
    ("orders.csv", "side,order,party,date,open_amount,terms\npurchase,O1,Fir,2026-04-20,60,net 45\n"),
    ("rates.csv", "date,currency,rate\n2026-03-31,EUR,1.10\n"),
];

/// Every value, by line. The lines are sorted because names are also held in hash maps.
fn values(books: &Books) -> Vec<String> {
    let mut lines: Vec<_> = format!("{books:#?}").lines().map(str::to_owned).collect();
    lines.sort();
    lines
}

async fn books_read_back_as_they_were_read_and_are_never_replaced(site: &Site) {
    let books = wco_ingest::parse_text(&EVERY_TABLE).unwrap();
    let mut spooled = Vec::new();
    PackedBooks::of(&books).unwrap().write(&mut spooled).unwrap();
    let packed = PackedBooks::read(spooled.as_slice()).unwrap();
    let sample = Sample::new("acme", 1);
    let company = &sample.report.company_id;
    let store = site.open().await.unwrap();
    store.save_run(NewRun { books: Some(&packed), ..sample.run() }).await.unwrap();

    let other = PackedBooks::of(&wco_ingest::parse_text(&EVERY_TABLE[2..3]).unwrap()).unwrap();
    store.add_books(company, sample.report.run, &other).await.unwrap();
    let stored = store.books(company, sample.report.run).await.unwrap().unwrap();
    assert_eq!(values(&stored), values(&books));
    let documents = |books: &Books| format!("{:?}", books.receivables.as_ref().unwrap().documents);
    assert_eq!(documents(&stored), documents(&books));
    assert!(store.books(&CompanyId::new("other"), sample.report.run).await.unwrap().is_none());

    site.execute("UPDATE run_books SET format = format + 1");
    let error = store.books(company, sample.report.run).await.unwrap_err();
    assert!(error.to_string().contains("a later version"), "{error}");
}
