//! What a run knows of earlier ones.

use wco_ledger::Date;
use wco_report::{Case, Ruling};

use crate::notes::Note;
use crate::text::Aliases;

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub notes: Vec<Note>,
    /// The latest on each lever.
    pub rulings: Vec<Ruling>,
}

impl Memory {
    pub fn of(cases: &[Case], rulings: &[Ruling], aliases: &Aliases, as_of: Date) -> Memory {
        let decided = rulings.iter().map(|ruling| Note::of_ruling(ruling, aliases));
        Memory { notes: decided.chain(Note::of_cases(cases, as_of)).collect(), rulings: rulings.to_vec() }
    }
}
