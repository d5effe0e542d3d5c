use std::io::Write;
use std::process::{Command, Stdio};

use super::{EURO_IBAN, Office, cash, order};

const PAYEES: &str = "destinations = [
  { name = 'Paris', number = 'FR1420041010050500013M02606', currency = 'EUR' },
  { name = 'Urgent', number = 'NL91ABNA0417164300', currency = 'EUR', service_level = 'wire' },
  { name = 'Zürich', number = 'CH9300762011623852957', currency = 'EUR' },
  { name = 'Şişli Çelik', number = 'TR330006100519786457841326', currency = 'EUR' },
  { name = 'Slow', number = '7002', bic = '021000021', service_level = 'ach' }]";
const ADDRESSES: &str = "[addresses]
'Nörth & <Co>' = { street = 'Große Straße 1', postcode = '50667', town = 'Köln', region = 'NW', country = 'DE' }
Paris = { town = 'Paris', country = 'FR' }
Urgent = { town = 'Delft', country = 'NL' }
'Zürich' = { town = 'Zürich', country = 'CH' }
'Şişli Çelik' = { town = 'İstanbul', country = 'TR' }";

fn office(schedule: &str, terms: &str) -> Office {
    let accounts = format!(
        "Dollar,Elm,Nörth & <Co>,USD,5000,,1001,021000021\nEuro,Oak,Nörth & <Co>,EUR,900,,{EURO_IBAN},COBADEFF"
    );
    Office::new(cash(&accounts, schedule, ""), &[PAYEES], terms)
}

/// A further check of a file, by its text and its format.
type Check = fn(&str, &str);

#[test]
fn a_payment_has_the_service_level_the_charges_and_the_letters_that_its_banks_take() {
    payments_as_their_banks_take_them(|_, _| ());
}

#[test]
fn a_long_name_is_cut_and_an_unknown_bank_is_left_to_the_payer_s() {
    a_long_name_at_an_unknown_bank(|_, _| ());
}

#[test]
#[ignore = "needs xmllint, and in WCO_TEST_XSD a folder of ISO 20022's schemas, which are not ours to ship"]
fn payment_files_fit_their_schemas() {
    payments_as_their_banks_take_them(assert_valid);
    a_long_name_at_an_unknown_bank(assert_valid);
}

fn payments_as_their_banks_take_them(check: Check) {
    let debtor = "<Dbtr><Nm>North + Co</Nm><PstlAdr><StrtNm>Grosse Strasse 1</StrtNm><PstCd>50667</PstCd>\
        <TwnNm>Koln</TwnNm><CtrySubDvsn>NW</CtrySubDvsn><Ctry>DE</Ctry></PstlAdr></Dbtr>";
    for (from, to, desk, level, charges, creditor) in [
        ("Euro", "Paris", "", "SEPA", "SLEV", "Paris</Nm><PstlAdr><TwnNm>Paris</TwnNm><Ctry>FR<"),
        ("Euro", "Zürich", "service_level = 'wire'", "SEPA", "SLEV", "Zurich<"),
        ("Euro", "Urgent", "", "URGP", "SHAR", "Urgent<"),
        ("Euro", "Şişli Çelik", "", "URGP", "DEBT", "Sisli Celik</Nm><PstlAdr><TwnNm>Istanbul<"),
        ("Dollar", "Euro", "", "URGP", "SHAR", "North + Co<"),
        ("Dollar", "Cedar Steel", "", "URGP", "DEBT", "Cedar Steel</Nm></Cdtr>"),
        ("Dollar", "Cedar Steel", "service_level = 'ach'", "NURG", "DEBT", "Cedar Steel<"),
        ("Dollar", "Slow", "", "NURG", "DEBT", "Slow<"),
    ] {
        for format in ["pain.001.001.03", "pain.001.001.09"] {
            let terms = format!("{ADDRESSES}\n[desk]\nformat = '{format}'\n{desk}");
            let text = office("", &terms).send(&order(from, to, "12.30")).1.text;
            let parts = [
                format!("<SvcLvl><Cd>{level}<"),
                format!("<ChrgBr>{charges}<"),
                format!("<Cdtr><Nm>{creditor}"),
            ];
            assert!(
                text.is_ascii() && text.contains(debtor) && parts.iter().all(|it| text.contains(it)),
                "{text}"
            );
            check(&text, format);
        }
    }
}

fn assert_valid(text: &str, format: &str) {
    let folder = std::path::PathBuf::from(std::env::var("WCO_TEST_XSD").expect("WCO_TEST_XSD"));
    let mut lint = Command::new("xmllint");
    lint.args(["--noout", "-", "--schema"]).arg(folder.join(format!("{format}.xsd")));
    let mut child = lint.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success(), "{text}");
}

fn a_long_name_at_an_unknown_bank(check: Check) {
    for format in ["pain.001.001.03", "pain.001.001.09"] {
        let accounts = format!("Operating,Elm,{},USD,5000,,1001,", "x".repeat(90));
        let mut office = Office::new(cash(&accounts, "", ""), &[], &format!("[desk]\nformat = '{format}'"));
        let text = office.send(&order("Operating", "Cedar Steel", "12.30")).1.text;
        assert!(text.contains(&format!("<Nm>{}<", "x".repeat(70))) && text.contains("NOTPROVIDED"), "{text}");
        check(&text, format);
    }
}

#[test]
fn a_payment_across_a_border_needs_addresses_except_by_sepa_within_the_eea() {
    for (from, to, lacking) in [
        ("Euro", "Paris", None),
        ("Dollar", "Cedar Steel", None),
        ("Euro", "Zürich", Some("of Nörth & <Co> and Zürich.")),
        ("Dollar", "Euro", Some("of Nörth & <Co>.")),
    ] {
        let refusal = office("", "").propose(&order(from, to, "12.30")).err().map(|it| it.to_string());
        assert_eq!(refusal.is_some(), lacking.is_some(), "{to}: {refusal:?}");
        assert!(refusal.zip(lacking).is_none_or(|(refusal, names)| refusal.contains(names)), "{to}");
    }
    assert!(office("Duty,-2200,2026-04-08,,Euro", "").plan(30).missing[0].contains("`[addresses]`"));
}
