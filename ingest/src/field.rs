//! Every column that wco reads, from any file, and what it holds.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Text,
    Date,
    Month,
    Money,
    /// Any number that has no currency.
    Quantity,
}

macro_rules! fields {
    ($($holds:ident: $($field:ident $name:literal),+;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Field {
            $($($field,)+)+
        }

        impl Field {
            /// Its heading in wco's own tables, and its key in a layout.
            pub fn name(self) -> &'static str {
                match self {
                    $($(Field::$field => $name,)+)+
                }
            }

            pub fn named(name: &str) -> Option<Field> {
                match name {
                    $($($name => Some(Field::$field),)+)+
                    _ => None,
                }
            }

            pub fn holds(self) -> Holds {
                match self {
                    $($(Field::$field)|+ => Holds::$holds,)+
                }
            }
        }
    };
}

fields! {
    Text:
        Invoice "invoice", Customer "customer", Supplier "supplier", Party "party", Currency "currency",
        Terms "terms", Entity "entity", Status "status", Disputed "disputed", Hold "hold",
        Critical "critical", Side "side", Kind "kind", Sku "sku", Description "description",
        Category "category", Account "account", Bank "bank", Restricted "restricted", Iban "iban",
        Bic "bic", Name "name", Repeat "repeat", Order "order", Source "source", Series "series",
        Type "type", Direction "direction", PaymentStatus "payment_status", Age "age",
        Reference "reference", ClearedBy "cleared_by", Text "text", Card "card", Movable "movable";
    Date:
        Issued "issued", Due "due", PaidOn "paid_on", PromisedOn "promised_on", Date "date", Until "until",
        Baseline "baseline", Shipped "shipped", HoldEnds "hold_ends";
    Month:
        Month "month";
    Money:
        Amount "amount", OpenAmount "open_amount", Paid "paid",  UnitCost "unit_cost",
        Value "value", AnnualRevenue "annual_revenue", Revenue "revenue", Cogs "cogs",
        Purchases "purchases", Balance "balance", Minimum "minimum", MoneyIn "money_in",
        MoneyOut "money_out", Fee "fee";
    Quantity:
        OnHand "on_hand", LeadTimeDays "lead_time_days", MinOrder "min_order",
        MonthlyDemand "monthly_demand", MonthlyDemandSd "monthly_demand_sd", ReorderPoint "reorder_point",
        Quantity "quantity", Rate "rate", DiscountDays "discount_days", DiscountPercent "discount_percent";
}

impl Field {
    pub fn is_date(self) -> bool {
        self.holds() == Holds::Date
    }

    pub fn is_number(self) -> bool {
        matches!(self.holds(), Holds::Money | Holds::Quantity)
    }
}
