//! Sector benchmarks for the cash conversion cycle.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Days to set a company's own beside: context, not targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Benchmark {
    pub name: String,
    pub source: String,
    pub dso: f64,
    pub dio: f64,
    pub dpo: f64,
    pub ccc: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sector {
    Aerospace,
    AutoParts,
    BuildingMaterials,
    BasicChemicals,
    SpecialtyChemicals,
    ElectricalEquipment,
    Electronics,
    FoodProcessing,
    Furniture,
    HealthcareProducts,
    #[default]
    Machinery,
    Packaging,
    Steel,
}

impl Sector {
    /// Converted to days from the published percentages of sales. CCC was taken before rounding.
    pub fn benchmark(self) -> Benchmark {
        let (name, days): (_, [u8; 4]) = match self {
            Sector::Aerospace => ("Aerospace and defence", [80, 126, 44, 162]),
            Sector::AutoParts => ("Auto parts", [63, 55, 59, 59]),
            Sector::BuildingMaterials => ("Building materials", [47, 69, 49, 66]),
            Sector::BasicChemicals => ("Basic chemicals", [43, 64, 50, 57]),
            Sector::SpecialtyChemicals => ("Specialty chemicals", [64, 96, 71, 90]),
            Sector::ElectricalEquipment => ("Electrical equipment", [97, 105, 63, 139]),
            Sector::Electronics => ("Electronics", [67, 92, 74, 86]),
            Sector::FoodProcessing => ("Food processing", [29, 62, 63, 28]),
            Sector::Furniture => ("Furniture", [47, 89, 67, 69]),
            Sector::HealthcareProducts => ("Healthcare products", [61, 150, 61, 151]),
            Sector::Machinery => ("Machinery", [68, 98, 57, 109]),
            Sector::Packaging => ("Packaging", [54, 60, 68, 46]),
            Sector::Steel => ("Steel", [38, 71, 33, 75]),
        };
        let [dso, dio, dpo, ccc] = days.map(f64::from);
        let source =
            "US listed companies, January 2025, converted to days from data by Aswath Damodaran (NYU Stern)";
        Benchmark { name: name.to_owned(), source: source.to_owned(), dso, dio, dpo, ccc }
    }
}
