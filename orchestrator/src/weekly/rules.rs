//! Rules that sort bank lines, and comments on a variance.

use schemars::JsonSchema;
use serde::Deserialize;
use wco_forecast::fitting_lines;
use wco_ledger::{BankRule, Date, Sort};
use wco_report::{Comment, RuleUse, VarianceLine};

use super::{checked, new_id};
use crate::{Error, Fault, History, clock};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRule {
    pub text: String,
    pub to: Sort,
    /// For `scheduled`, the item's name.
    pub item: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewComment {
    /// The variance's last day; by default that of the latest books.
    pub as_of: Option<Date>,
    pub line: VarianceLine,
    pub text: String,
    /// Show it in the lender's workbook too.
    #[serde(default)]
    pub shared: bool,
}

impl History {
    /// Each with how many lines of the latest books' statements it fits.
    pub async fn rules(&self) -> Result<Vec<RuleUse>, Error> {
        let (books, rules) =
            (self.latest_books().await?, self.store.entries(self.only_company()?, None).await?);
        Ok(rules.into_iter().map(|rule| RuleUse { matches: fitting_lines(&rule, &books), rule }).collect())
    }

    /// One that fits nothing yet is kept too, since it may be meant for next week's statement.
    pub async fn add_rule(&self, new: &NewRule, by: &str) -> Result<RuleUse, Error> {
        let (books, text) = (self.latest_books().await?, checked("A rule's text", &new.text, 100)?);
        if !text.contains(char::is_alphanumeric) {
            return Err(Fault::Invalid.saying("A rule matches letters and digits, and this text has none."));
        }
        let item = match (new.to, &new.item) {
            (Sort::Scheduled, Some(item)) => Some(checked("An item's name", item, 100)?),
            (Sort::Scheduled, None) => {
                return Err(Fault::Invalid.saying("Name the scheduled item, or a new one such as Bank fees."));
            }
            (_, Some(_)) => {
                return Err(Fault::Invalid
                    .saying("Only a rule that sorts to `scheduled` names an item. Leave it out."));
            }
            (_, None) => None,
        };
        let rule = BankRule { id: new_id(), text, to: new.to, item, by: by.to_owned(), at: clock::now() };
        self.store.add_entry(&books.settings.id, rule.id, &rule).await?;
        Ok(RuleUse { matches: fitting_lines(&rule, &books), rule })
    }

    pub async fn remove_rule(&self, name: &str, by: &str) -> Result<BankRule, Error> {
        self.withdraw("rule", name, by, |it: &BankRule| it.id).await
    }

    pub async fn add_comment(&self, new: &NewComment, by: &str) -> Result<Comment, Error> {
        let company = self.only_company()?;
        let reviewed: Vec<wco_report::Accuracy> = self.store.entries(company, None).await?;
        let runs = self.store.runs(company, 400).await?;
        let mut days = reviewed.iter().map(|it| it.to).chain(runs.iter().map(|it| it.as_of));
        let as_of = match new.as_of {
            None => days.max().ok_or(Error::NoRuns)?,
            Some(day) => days.find(|&it| it == day).ok_or_else(|| {
                Fault::Invalid
                    .saying(format!("No books of {day} are known. Give the last day of a variance."))
            })?,
        };
        let text = checked("A comment", &new.text, 500)?;
        let comment = Comment {
            id: new_id(),
            as_of,
            line: new.line,
            text,
            shared: new.shared,
            by: by.to_owned(),
            at: clock::now(),
        };
        self.store.add_entry(company, comment.id, &comment).await?;
        Ok(comment)
    }

    pub async fn remove_comment(&self, name: &str, by: &str) -> Result<Comment, Error> {
        self.withdraw("comment", name, by, |it: &Comment| it.id).await
    }
}
