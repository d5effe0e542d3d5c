//! How far through the factory an item is.

use std::str::FromStr;

use enum_map::Enum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Enum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum InventoryKind {
    RawMaterial,
    WorkInProgress,
    FinishedGoods,
}

/// Work in progress comes first, since "semi-finished" holds "finished".
const NAMES: [(InventoryKind, &str); 3] = [
    (
        InventoryKind::WorkInProgress,
        "wip, w i p, partly finished, partially finished, in progress, in process, semi finished, semifinished, unfinished, part finished, sub assembly, \
         sub assemblies, subassembly, subassemblies, intermediate goods, intermediate products, intermediates, halb, halbfabrikat, halbfabrikate, \
         unfertige, en cours",
    ),
    (
        InventoryKind::FinishedGoods,
        "finished, fg, merchandise, resale, fert, hawa, fertige, fertigerzeugnisse, fertigware, fertigwaren, \
         handelsware, finis",
    ),
    (
        InventoryKind::RawMaterial,
        "raw, rm, material, materials, component, components, purchased part, purchased parts, bought in, packaging, \
         ingredient, ingredients, roh, rohstoff, rohstoffe, rohmaterial, matières",
    ),
];

impl InventoryKind {
    pub const ALL: [InventoryKind; 3] =
        [InventoryKind::RawMaterial, InventoryKind::WorkInProgress, InventoryKind::FinishedGoods];

    /// From a kind's or a category's name, by its whole words.
    pub fn of(text: &str) -> Option<InventoryKind> {
        let mut spaced = String::new();
        for letter in text.chars() {
            spaced.extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
            spaced.push(letter);
        }
        NAMES.into_iter().find(|(_, names)| words::holds_one_of(&spaced, names)).map(|(kind, _)| kind)
    }

    pub fn key(self) -> &'static str {
        match self {
            InventoryKind::RawMaterial => "raw_material",
            InventoryKind::WorkInProgress => "work_in_progress",
            InventoryKind::FinishedGoods => "finished_goods",
        }
    }

    pub fn label(kind: Option<InventoryKind>) -> &'static str {
        match kind {
            Some(InventoryKind::RawMaterial) => "Raw material",
            Some(InventoryKind::WorkInProgress) => "Work in progress",
            Some(InventoryKind::FinishedGoods) => "Finished goods",
            None => "Kind not given",
        }
    }
}

impl FromStr for InventoryKind {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        InventoryKind::of(text).ok_or("use raw_material, work_in_progress or finished_goods")
    }
}

#[cfg(test)]
mod tests {
    use super::InventoryKind::{self, *};

    #[test]
    fn a_kind_is_read_by_its_whole_words() {
        let cases: [(_, &[&str]); 4] = [
            (Some(RawMaterial), &["raw_material", "Raw Materials:Steel", "RM", "Components", "ROH"]),
            (
                Some(WorkInProgress),
                &[
                    "work_in_progress",
                    "Work-in-Process",
                    "WIP",
                    "Semi-finished goods",
                    "Sub-assemblies",
                    "W.I.P.",
                    "WorkInProgress",
                    "Partly finished goods",
                ],
            ),
            (Some(FinishedGoods), &["finished_goods", "FG - Pumps", "Goods for resale", "FERT"]),
            (None, &["", "Castings", "Drawer slides", "Wipers", "Intermediate shafts", "Fertiliser"]),
        ];
        for (kind, texts) in cases {
            texts.iter().for_each(|text| assert_eq!(InventoryKind::of(text), kind, "{text}"));
        }
    }
}
