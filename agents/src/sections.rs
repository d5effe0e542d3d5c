//! The specialists' sections of the report.

use wco_report::{Inventory, Payables, Receivables, Worklist};

use crate::analysis::Analysis;
use crate::catalog::overdue;
use crate::lever::worklist;

impl Analysis {
    pub fn receivables_section(&self) -> Receivables {
        let worklist = worklist(self, "Overdue after credits", &overdue::all(self), Worklist::LIMIT);
        Receivables { worklist, ..self.receivables.section.clone() }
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
