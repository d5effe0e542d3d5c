//! A workbook stores the engine's figure beside each formula. LibreOffice must come to the same from the formulas alone.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use calamine::{Data, Reader, Xlsx};
use tempfile::TempDir;

use crate::user::{COMPANY, User};
use crate::{released, weekly};

const SHEETS: [&str; 8] = [
    "Forecast",
    "Receipts",
    "Payments",
    "Variance",
    "Variance detail",
    "Reconciliation",
    "Borrowing base",
    "Roadmap",
];
const FACILITY: &str = "[facility]\nlimit = 150000\ndrawn = 20000\ninterest_rate = 0.0925\nreserves = 1234\n";
/// It takes cash under the minimum, so that the facility is drawn on and repaid.
const SCHEDULE: (&str, &str) = (
    "schedule.csv",
    "name,amount,date,category\nPress,-380123,2026-04-09,capex\nGrant,200000,2026-05-20,a*\nFine,-7,2026-06-02,ab\n",
);

#[test]
#[ignore = "needs LibreOffice Calc, as `soffice`"]
fn every_formula_comes_to_the_engine_s_figure() {
    let folder = TempDir::new().unwrap();
    let [written, bare, worked] = ["written", "bare", "worked"].map(|it| folder.path().join(it));
    [&written, &bare].into_iter().for_each(|it| fs::create_dir(it).unwrap());
    let names = write_workbooks(&written);
    names.iter().for_each(|name| rewrite(&written.join(name), &bare.join(name), without_results));
    // A formula that is wrong must show, or else nothing was worked out.
    let spoil = |xml: &str| without_results(xml).replace("<f>OpeningCash</f>", "<f>OpeningCash+0.01</f>");
    rewrite(&written.join("drawn.xlsx"), &bare.join("spoilt.xlsx"), spoil);
    recalculate(&bare, &worked);

    let is_wrong = |it: &&Formula| !it.agrees();
    let all: Vec<_> =
        names.iter().flat_map(|name| formulas(&written.join(name), &worked.join(name))).collect();
    let wrong: Vec<_> = all.iter().filter(is_wrong).collect();
    assert!(
        wrong.is_empty(),
        "{} of {} differ: {:#?}",
        wrong.len(),
        all.len(),
        &wrong[..wrong.len().min(12)]
    );
    for sheet in SHEETS {
        assert!(all.iter().any(|it| it.sheet == sheet), "no workbook has a formula in {sheet}");
    }
    let spoilt = formulas(&written.join("drawn.xlsx"), &worked.join("spoilt.xlsx"));
    assert!(spoilt.iter().filter(is_wrong).any(|it| it.worked == Data::String("Differs".into())));
}

/// Both readers' workbooks of each kind of run. Gives their names.
fn write_workbooks(to: &Path) -> Vec<String> {
    let mut names = Vec::new();
    let mut keep = |name: &str, user: &User, command: &str| {
        user.reads(&Vec::from_iter(command.split(' ').chain(["--out", "pack"])));
        for reader in ["", "-lender"] {
            let name = format!("{name}{reader}.xlsx");
            fs::rename(user.path(&format!("pack/forecast{reader}.xlsx")), to.join(&name)).unwrap();
            names.push(name);
        }
    };
    for (name, settings) in [
        ("plain", COMPANY.to_owned()),
        ("drawn", format!("{COMPANY}{FACILITY}")),
        ("swept", format!("{COMPANY}week_ends_on = 'friday'\n{FACILITY}sweep = true")),
        ("yen", format!("{COMPANY}{FACILITY}").replace("USD", "JPY")),
        ("dinar", format!("{COMPANY}{FACILITY}").replace("USD", "KWD")),
    ] {
        keep(name, &User::with_books(&[("company.toml", &settings), SCHEDULE]), "analyze books");
    }
    let user = User::with_books(&[("accounts.csv", "account,balance\n")]);
    keep("cashless", &user, "analyze books");
    keep("demo", &User::with_books(&[]), "demo");

    let user = User::with_books(&[]);
    weekly::first_monday(&user);
    user.analyzes(&[]);
    weekly::second_monday(&user);
    keep("second-monday", &user, "analyze books");
    user.write("slow.toml", "[[change]]\nkind = 'delay_receipts'\ndays = 28");
    keep("scenario", &user, "analyze books --scenario slow.toml");
    for (at, user) in released::users().iter().enumerate() {
        keep(&format!("released-{at}"), user, "runs show");
    }
    names
}

/// Copies a workbook, with each sheet's XML changed.
fn rewrite(from: &Path, to: &Path, change: impl Fn(&str) -> String) {
    let mut source = zip::ZipArchive::new(File::open(from).unwrap()).unwrap();
    let mut copy = zip::ZipWriter::new(File::create(to).unwrap());
    for at in 0..source.len() {
        let (mut part, mut xml) = (source.by_index(at).unwrap(), String::new());
        part.read_to_string(&mut xml).unwrap();
        let name = part.name().unwrap().to_string();
        let xml = if name.starts_with("xl/worksheets/") { change(&xml) } else { xml };
        let stored =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        copy.start_file(name, stored).unwrap();
        copy.write_all(xml.as_bytes()).unwrap();
    }
    copy.finish().unwrap();
}

/// LibreOffice would reuse a stored result, whatever its formula.
fn without_results(xml: &str) -> String {
    let mut pieces = xml.split("</f>");
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |bare, piece| bare + "</f>" + &piece[piece.find("</c>").unwrap()..])
}

fn recalculate(from: &Path, to: &Path) {
    let files: Vec<PathBuf> = fs::read_dir(from).unwrap().map(|it| it.unwrap().path()).collect();
    // With the user's own profile, it would hand the work to a copy that is already open.
    let profile = url::Url::from_file_path(from.with_file_name("profile")).unwrap();
    let mut office = Command::new("soffice");
    office.arg(format!("-env:UserInstallation={profile}"));
    office.args(["--headless", "--convert-to", "xlsx", "--outdir"]).arg(to).args(files);
    let output = office.output().unwrap_or_else(|why| panic!("soffice: {why}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[derive(Debug)]
struct Formula {
    sheet: String,
    #[expect(dead_code, reason = "it is for the message")]
    place: String,
    stored: Data,
    worked: Data,
}

impl Formula {
    /// To a tenth of the smallest unit of any currency here, which leaves room only for binary fractions.
    fn agrees(&self) -> bool {
        match (&self.stored, &self.worked) {
            (Data::Float(stored), Data::Float(worked)) => (stored - worked).abs() < 0.0001,
            (Data::String(stored), Data::String(worked)) => stored == worked,
            _ => false,
        }
    }
}

fn formulas(written: &Path, worked: &Path) -> Vec<Formula> {
    let [mut ours, mut theirs] =
        [written, worked].map(|it| calamine::open_workbook::<Xlsx<_>, _>(it).unwrap());
    let mut found = Vec::new();
    for sheet in ours.sheet_names() {
        let texts = ours.worksheet_formula(&sheet).unwrap();
        let values = [&mut ours, &mut theirs].map(|book| book.worksheet_range(&sheet).unwrap());
        let (top, left) = texts.start().unwrap_or_default();
        found.extend(texts.used_cells().map(|(row, column, text)| {
            let (row, column) = (top + row as u32, left + column as u32);
            let [stored, worked] =
                values.each_ref().map(|it| it.get_value((row, column)).cloned().unwrap_or_default());
            let place = format!("{} R{}C{} ={text}", written.display(), row + 1, column + 1);
            Formula { sheet: sheet.clone(), place, stored, worked }
        }));
    }
    assert!(!found.is_empty(), "{}", written.display());
    found
}
