//! Invented company names.

use crate::dice::{Dice, Part};

const HEADS: &str = "Ambren Azur Brask Brindle Calder Cinder Corvan Drevan Dunlin Elvar Fallow Fenner Garnet \
                     Gorse Halver Heron Isken Jorvan Kestrel Korrin Larch Lumen Marrow Nettle Norven Orrin \
                     Pellam Quarn Rusken Sorrel Tarven Thistle Ulver Varrow Wexen Zeller";
const TAILS: &str = "bluff brook cairn crest fell forge gate glen haven holt mark moor point reach ridge span \
                     vale wold";
const FORMS: [&str; 6] = ["", "", " Inc.", " LLC", " Co.", " Corp."];

/// Gives no first word twice, so that no two companies can be taken for one.
pub struct Names {
    unused: Vec<String>,
    dice: Dice,
}

impl Names {
    pub fn new() -> Names {
        let words = |head| TAILS.split(' ').map(move |tail| format!("{head}{tail}"));
        Names { unused: HEADS.split(' ').flat_map(words).collect(), dice: Dice::new(Part::Names) }
    }

    /// Such as `Braskmoor Foundry LLC`, in one of these lines of business.
    pub fn company(&mut self, trades: &[&str]) -> String {
        let word = self.dice.draw(&mut self.unused);
        format!("{word} {}{}", self.dice.pick(trades), self.dice.pick(&FORMS))
    }
}
