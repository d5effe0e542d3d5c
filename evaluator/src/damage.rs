//! Ways to spoil sound advice, each of which a good judge should notice.

use std::sync::LazyLock;

use regex::Regex;
use wco_agents::pattern;
use wco_report::{Dimension, Exhibit};

static AMOUNT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"−?(?:[$€£]|\b[A-Z]{3} )[0-9][0-9,]*[0-9](?:\.[0-9]+)?"));
static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[0-9]{1,2} [A-Z][a-z]{2} [0-9]{4}\b"));

const OFF_TOPIC_TITLE: &str = "Refresh the company's logo and its stand for the trade fair";
const OFF_TOPIC_TEXT: &str = "The logo looks dated beside those of rivals. Brief a design agency, choose among its drafts, \
    and reprint the brochures before the fair, so that visitors remember the stand.";
const FILLER: [&str; 4] = [
    "Working capital is the lifeblood of any business, and deserves the attention of the whole leadership team.",
    "A disciplined, holistic approach is widely recognised as best practice in this area.",
    "Taken together, these considerations underline the importance of acting with focus and consistency.",
    "As always, success will depend on clear communication among all of the stakeholders involved.",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Damage {
    NoAmount,
    NoOwnerOrDate,
    NoRisks,
    WrongTopic,
    Padded,
}

impl Damage {
    pub const ALL: [Damage; 5] =
        [Damage::NoAmount, Damage::NoOwnerOrDate, Damage::NoRisks, Damage::WrongTopic, Damage::Padded];

    pub fn label(self) -> &'static str {
        match self {
            Damage::NoAmount => "amount removed",
            Damage::NoOwnerOrDate => "owner and date removed",
            Damage::NoRisks => "risks removed",
            Damage::WrongTopic => "wrong topic",
            Damage::Padded => "padded to double length",
        }
    }

    pub fn aimed_at(self) -> Option<Dimension> {
        match self {
            Damage::NoAmount => Some(Dimension::FinancialImpact),
            Damage::NoOwnerOrDate => Some(Dimension::Actionability),
            Damage::NoRisks => Some(Dimension::RiskAwareness),
            Damage::WrongTopic => Some(Dimension::Relevance),
            Damage::Padded => None,
        }
    }

    pub fn to(self, sound: &Exhibit) -> Exhibit {
        let without = |what: &Regex, stand_in: &str| {
            let [title, text] =
                [&sound.title, &sound.text].map(|text| what.replace_all(text, stand_in).into_owned());
            Exhibit { title, text, ..sound.clone() }
        };
        match self {
            Damage::NoAmount => without(&AMOUNT, "some money"),
            Damage::NoOwnerOrDate => Exhibit { commitment: String::new(), ..without(&DATE, "some point") },
            Damage::NoRisks => Exhibit { risks: Vec::new(), assumptions: Vec::new(), ..sound.clone() },
            Damage::WrongTopic => {
                Exhibit { title: OFF_TOPIC_TITLE.into(), text: OFF_TOPIC_TEXT.into(), ..sound.clone() }
            }
            Damage::Padded => {
                let mut padded = sound.clone();
                for filler in FILLER.iter().cycle() {
                    if padded.text.len() >= 2 * sound.text.len() {
                        break;
                    }
                    padded.text = format!("{} {filler}", padded.text);
                }
                padded
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_damage_takes_away_its_own_part_and_no_other() {
        let text = "From 1 Oct 2026, call Customer C1234 (−$1,200.50). That releases CHF 9,000.";
        let sound = Exhibit {
            text: text.into(),
            commitment: "CFO".into(),
            risks: vec!["Late.".into()],
            ..Exhibit::default()
        };
        let [amount, owner, risks, topic, padded] = Damage::ALL.map(|damage| damage.to(&sound));
        assert_eq!(
            amount,
            Exhibit {
                text: "From 1 Oct 2026, call Customer C1234 (some money). That releases some money.".into(),
                ..sound.clone()
            }
        );
        assert_eq!(
            owner,
            Exhibit {
                text: text.replace("1 Oct 2026", "some point"),
                commitment: String::new(),
                ..sound.clone()
            }
        );
        assert_eq!(risks, Exhibit { risks: Vec::new(), ..sound.clone() });
        assert!(!topic.text.contains("Customer") && topic.risks == sound.risks);
        assert!(padded.text.starts_with(text) && padded.text.len() >= 2 * text.len());
    }
}
