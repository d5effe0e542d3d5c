//! The specialists' sections of the report.

use wco_report::{Inventory, Payables, Receivables};

use crate::analysis::Analysis;
use crate::catalog::overdue;

impl Analysis {
    pub fn receivables_section(&self) -> Receivables {
        Receivables { worklist: overdue::all(self), ..self.receivables.section.clone() }
    }

    pub fn payables_section(&self) -> Payables {
        self.payables.section.clone()
    }

    pub fn inventory_value(&self) -> Option<wco_ledger::Money> {
        self.inventory.section.value
    }

    pub fn inventory_section(&self) -> Inventory {
        self.inventory.section.clone()
    }
}
