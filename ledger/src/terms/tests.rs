use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::words::{day_and_month, percent};

/// What the text means for an invoice dated 20 January 2026.
fn meaning(text: &str) -> String {
    let issued = "2026-01-20".parse().unwrap();
    match text.parse::<Terms>() {
        Ok(terms) => {
            let step = |share: Share, word, date| {
                format!("{} {word} {}; ", percent(share.to_f64()), day_and_month(date))
            };
            let discounts = terms.discounts(issued).map(|offer| step(offer.rate, "to", offer.deadline));
            let instalments = terms.early_instalments(issued).map(|(share, due)| step(share, "on", due));
            discounts.chain(instalments).chain([day_and_month(terms.due(issued))]).collect()
        }
        Err(TermsProblem::Ambiguous(one, other)) => format!("{} or {}", meaning(&one), meaning(&other)),
        Err(TermsProblem::NeedsMapping(_)) => "needs a mapping".to_owned(),
        Err(TermsProblem::Unknown) => "unknown".to_owned(),
    }
}

const CASES: &[(&str, &str)] = &[
    ("Net 30|NET30|Net-30|N30|n/30|30 Days|30 DAYS|30D|30 Tage netto|NT30|30|Due in 30 days", "19 Feb"),
    ("Due on receipt|Due upon receipt|Upon Receipt|Immediate Payment|COD|sofort", "20 Jan"),
    ("CIA|CWO|PIA|CBS|Vorkasse|Prepaid|Payment in advance", "20 Jan"),
    ("2/10 Net 30|2/10, n/30|2% 10 Net 30|2% 10 Days/Net 30 Days|2/10 N30", "2% to 30 Jan; 19 Feb"),
    ("10 Tage 2% Skonto, 30 Tage netto|2%/10, net 30", "2% to 30 Jan; 19 Feb"),
    ("1.5/10 net 45|1,5/10 net 45", "1.5% to 30 Jan; 6 Mar"),
    ("2/7 Net 30", "2% to 27 Jan; 19 Feb"),
    ("14 days 3%, 30/2%, 45 net|3/14,2/30,n/45", "3% to 3 Feb; 2% to 19 Feb; 6 Mar"),
    ("1M(8D)", "needs a mapping"),
    ("2/8 net 1 month", "2% to 28 Jan; 20 Feb"),
    ("EOM|Net EOM|CM", "31 Jan"),
    ("End of Following Month|Net Monthly Account", "28 Feb"),
    ("Net 10th prox|10th Prox|Net10th Prox|N10 EOM|10 MFI|10th of the following month", "10 Feb"),
    ("21 MFI", "21 Feb"),
    ("2% 10th prox net EOM", "2% to 10 Feb; 28 Feb"),
    ("2% 10th prox|2/10", "needs a mapping"),
    ("30 days End of Month|Net 30 EOM", "28 Feb or 2 Mar"),
    ("45 days end of month|End of month 45 days|45 J FDM", "31 Mar or 17 Mar"),
    ("EOM+45|45 days after end of month", "17 Mar"),
    ("45 J FDM le 15|2/10 net 30 EOM", "needs a mapping"),
    ("90 days, on the 10th", "10 May"),
    ("2/10 EOM", "2% to 30 Jan; 31 Jan or 2% to 10 Feb; 28 Feb"),
    ("2/10, n/30, ROG", "needs a mapping"),
    ("30% Now, Balance 60 Days|30% now, 70% 60 days", "30% on 20 Jan; 21 Mar"),
    ("30/60/90", "33.3% on 19 Feb; 33.3% on 21 Mar; 20 Apr"),
    ("ZB01|0001|3|Contra|Letter of credit|Consignment", "needs a mapping"),
    ("|Net|as agreed|Net 10th|Net 99999|2/40 net 30|100/10 net 30|2/10/30|90/60|45th prox|>30", "unknown"),
];

#[test]
fn spellings_mean_what_the_trade_means() {
    for (spellings, expected) in CASES {
        for spelling in spellings.split('|') {
            assert_eq!(meaning(spelling), *expected, "{spelling}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn terms_never_fall_due_before_the_invoice(text in "([0-9]{1,3}|net|eom|prox|balance|m|then|[%/+,. ]){1,7}") {
        let issued: Date = "2024-02-29".parse().unwrap();
        if let Ok(terms) = text.parse::<Terms>() {
            prop_assert!(terms.due(issued) >= issued);
            prop_assert!(terms.discounts(issued).all(|offer| offer.rate < Share::ALL));
        }
    }
}
