//! What the company buys.

use std::ops::RangeInclusive;

/// A kind of stock, and the firms that sell it.
pub struct Family {
    pub category: &'static str,
    /// The start of its SKUs.
    pub code: &'static str,
    pub trades: &'static [&'static str],
    pub parts: &'static [&'static str],
    pub variants: &'static [&'static str],
    /// In dollars.
    pub unit_cost: (f64, f64),
    pub lead_time_days: RangeInclusive<i32>,
}

pub static FAMILIES: [Family; 8] = [
    Family {
        category: "Castings",
        code: "CST",
        trades: &["Foundry", "Castings", "Iron Works"],
        parts: &["Volute casing", "Impeller", "Bearing housing", "Suction cover"],
        variants: &["gray iron", "ductile iron", "bronze", "316 stainless"],
        unit_cost: (60.0, 520.0),
        lead_time_days: 42..=70,
    },
    Family {
        category: "Motors",
        code: "MTR",
        trades: &["Electric", "Motors", "Drives"],
        parts: &["Enclosed motor", "Submersible motor", "Washdown motor", "Gearmotor"],
        variants: &["230 V", "460 V", "575 V"],
        unit_cost: (240.0, 1_400.0),
        lead_time_days: 35..=63,
    },
    Family {
        category: "Metals",
        code: "MET",
        trades: &["Steel", "Metals", "Alloys"],
        parts: &["Shaft blank", "Base plate", "Column pipe", "Flange blank"],
        variants: &["carbon steel", "304 stainless", "416 stainless", "duplex"],
        unit_cost: (18.0, 190.0),
        lead_time_days: 14..=35,
    },
    Family {
        category: "Seals",
        code: "SEL",
        trades: &["Seals", "Polymers", "Gasket"],
        parts: &["Cartridge seal", "Lip seal", "Casing gasket", "Diaphragm"],
        variants: &["nitrile", "EPDM", "PTFE", "fluorocarbon"],
        unit_cost: (6.0, 160.0),
        lead_time_days: 21..=42,
    },
    Family {
        category: "Controls",
        code: "CTL",
        trades: &["Controls", "Electronics", "Instruments"],
        parts: &["Speed drive", "Starter panel", "Pressure sensor", "Flow meter"],
        variants: &["indoor", "outdoor", "hazardous area"],
        unit_cost: (70.0, 780.0),
        lead_time_days: 35..=77,
    },
    Family {
        category: "Bearings",
        code: "BRG",
        trades: &["Bearing", "Precision", "Motion"],
        parts: &["Ball bearing", "Thrust bearing", "Roller bearing", "Shaft coupling"],
        variants: &["standard", "heavy duty", "high temperature"],
        unit_cost: (9.0, 120.0),
        lead_time_days: 21..=49,
    },
    Family {
        category: "Valves",
        code: "VLV",
        trades: &["Valve", "Fittings", "Flow Products"],
        parts: &["Check valve", "Relief valve", "Foot valve", "Strainer"],
        variants: &["brass", "cast iron", "stainless"],
        unit_cost: (22.0, 260.0),
        lead_time_days: 21..=42,
    },
    Family {
        category: "Hardware",
        code: "HDW",
        trades: &["Fasteners", "Stamping", "Machine Products"],
        parts: &["Bolt kit", "Coupling guard", "Shim set", "Mounting bracket"],
        variants: &["zinc plated", "galvanized", "stainless"],
        unit_cost: (2.0, 34.0),
        lead_time_days: 10..=28,
    },
];

/// Suppliers of what is never stocked.
pub const SERVICE_TRADES: [&str; 12] = [
    "Freight",
    "Logistics",
    "Power",
    "Tooling",
    "Coatings",
    "Heat Treating",
    "Packaging",
    "Maintenance",
    "Staffing",
    "Software",
    "Test Labs",
    "Waste Services",
];
