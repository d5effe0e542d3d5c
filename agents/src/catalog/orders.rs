//! Levers on open purchase orders for stock that is not needed yet, or at all.

use foldhash::HashMap;
use wco_ledger::{Action, Id, Item, Money, OnOrder, OrderId, Side, SupplierMark, Value, words};
use wco_report::{Agent, Confidence, Disruption, StockStatus};

use crate::inventory::{MONTH_DAYS, Position, cost};
use crate::lever::{Impact, LeverKind, Note, Proposal, Scope, Target, Tuning};

const IN_TIME: &str =
    "Suppliers agree for {.order_take_up} of these orders. None is due within {.order_notice_days}.";
const WHICH_ITEMS: &str = "An order that names no item is judged by all of its supplier's items.";

pub(super) const DEFER_ORDERS: LeverKind = LeverKind {
    key: "defer_orders",
    agent: Agent::Inventory,
    owner: "Head of procurement",
    title: "Defer {.count} purchase order[s] by {.order_deferral_days}, starting with {.first}",
    text: "{.total} is on order for stock that is already in excess. From {.start}, ask for later delivery, first from \
           {.named}. The cash is held for a while and not released: all is paid by {.complete}.",
    measure: "On order",
    method: "There is none: the orders are paid in full, only later",
    confidence: Confidence::Medium,
    assumptions: &[IN_TIME, WHICH_ITEMS],
    risks: &[
        "A supplier may have made the goods already, or may give the slot to another buyer. Ask before changing a date.",
    ],
    tunings: Tuning::ALL,
    needs_return: false,
    spends_cash: false,
    disruption: Disruption::Request,
    impact: Impact::CutsStock,
    propose: defer_orders,
};

fn defer_orders(scope: Scope) -> Option<Proposal> {
    let books = scope.books();
    let assumed = scope.assumptions();
    let days = i32::from(assumed.order_deferral_days);
    let (targets, exposure) = unneeded(scope, false).filter(|_| days > 0)?;
    let later = |mut target: Target| {
        let date = books.settings.calendar.on_or_after(target.date? + days);
        target.note =
            Note::Written(format!("{}; take on {}", target.note(scope.analysis), words::day_and_month(date)));
        target.date = Some(date);
        Some(target)
    };
    let targets: Vec<_> = targets.into_iter().filter_map(later).collect();
    let proposal = Proposal { exposure, ..agreed(scope, OnOrder::Defer { days }, targets) };
    Some(in_time(proposal, scope).assuming("order_deferral_days", "Delay", Value::days(days)))
}

pub(super) const CANCEL_ORDERS: LeverKind = LeverKind {
    key: "cancel_orders",
    agent: Agent::Inventory,
    owner: "Head of procurement",
    title: "Cancel {.count} purchase order[s], starting with {.first}",
    text: "{.total} is on order for items that are dead or have over a year's excess. From {.start}, cancel it, first \
           with {.named}. After {.loss} in fees, that saves {.cash} by {.complete}.",
    measure: "On order",
    method: "It is about the orders × the share that is cancelled, less the fee",
    confidence: Confidence::Medium,
    assumptions: &[
        IN_TIME,
        "Cancelling costs {.cancellation_fee} of an order. The cycle does not change, since the goods never arrive.",
        WHICH_ITEMS,
    ],
    risks: &[
        "An order may be for a new product or a contract that the usage does not show. Ask its buyer first.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Negotiation,
    impact: Impact::CutsStock,
    propose: cancel_orders,
};

fn cancel_orders(scope: Scope) -> Option<Proposal> {
    let (targets, exposure) = unneeded(scope, true)?;
    let fee = scope.assumptions().cancellation_fee;
    let proposal = Proposal { exposure, ..agreed(scope, OnOrder::Cancel { fee }, targets) };
    Some(in_time(proposal, scope).assuming("cancellation_fee", "Fee", Value::ratio(fee.to_f64())))
}

fn in_time(proposal: Proposal, scope: Scope) -> Proposal {
    let assumed = scope.assumptions();
    proposal
        .assuming(
            "order_take_up",
            "Share that agrees",
            Value::ratio(scope.share(assumed.order_take_up).to_f64()),
        )
        .assuming("order_notice_days", "Notice", Value::days(assumed.order_notice_days))
}

fn first_changeable(scope: Scope) -> wco_ledger::Date {
    scope.after_notice(scope.assumptions().order_notice_days)
}

/// For the share of the orders that suppliers agree to change.
fn agreed(scope: Scope, effect: OnOrder, targets: Vec<Target>) -> Proposal {
    let orders = targets.iter().filter_map(|target| target.order).collect();
    let edit = Action::Orders { side: Side::Payable, orders, effect }.starting(first_changeable(scope));
    Proposal::new(scope.start(), vec![edit.scaled(scope.share(scope.assumptions().order_take_up))], targets)
}

/// The items that an order may be for: its own, or else all of its supplier's.
#[derive(Default)]
struct OrderedItems {
    /// What is left to set orders against.
    excess: Money,
    has_short: bool,
    has_wanted: bool,
    /// What a jump in demand would use, while an order is deferred, beyond the stock above safety stock.
    exposure: Money,
}

impl OrderedItems {
    fn add(&mut self, item: &Item, position: &Position, scope: Scope) {
        let settings = &scope.books().settings;
        let monthly = position.monthly();
        self.excess += position.excess;
        self.has_short |= matches!(position.status, StockStatus::Short | StockStatus::Unknown);
        self.has_wanted |= position.status != StockStatus::Dead && position.excess_units <= 12.0 * monthly;
        let months = f64::from(settings.assumptions.order_deferral_days) / f64::from(MONTH_DAYS);
        let spare = position.on_hand - position.policy.map_or(0.0, |it| it.safety_stock);
        let lacking = (1.0 + settings.roadmap.demand_jump.to_f64()) * monthly * months - spare;
        self.exposure += cost(item, lacking.max(0.0), settings.currency);
    }
}

/// The orders that are not wanted at all, or else those that the excess covers; and their exposure to demand.
fn unneeded(scope: Scope, at_all: bool) -> Option<(Vec<Target>, Money)> {
    let books = scope.books();
    let study = Some(&scope.analysis.inventory).filter(|it| !it.looks_wrong)?;
    let stock = books.stock.as_ref()?;
    let ledger = books.payables.as_ref()?;
    let from = first_changeable(scope);
    let open = books.orders.iter().enumerate();
    let mut open: Vec<_> =
        open.filter(|(_, it)| it.side == Side::Payable && it.date >= from && it.open.is_positive()).collect();
    if open.is_empty() {
        return None;
    }
    open.sort_by_key(|(_, order)| order.date);
    let mut by_item = HashMap::<&str, OrderedItems>::default();
    let mut by_supplier = HashMap::<_, OrderedItems>::default();
    for (item, position) in stock.items.iter().zip(&study.positions) {
        by_item.entry(&item.sku).or_default().add(item, position, scope);
        item.supplier
            .into_iter()
            .for_each(|it| by_supplier.entry(it).or_default().add(item, position, scope));
    }
    let mut exposure = Money::ZERO;
    let target = |(at, order): (usize, &wco_ledger::Order)| {
        let ordered = match &order.sku {
            Some(sku) => by_item.get_mut(sku.as_str())?,
            None => by_supplier.get_mut(&stock.suppliers.find(&order.party)?)?,
        };
        let can_wait = ordered.has_wanted && !ordered.has_short && order.open <= ordered.excess;
        let is_fixed = |party| scope.analysis.payables.mark(party) != SupplierMark::Negotiable;
        let is_meant = |&party: &_| if at_all { !ordered.has_wanted } else { can_wait && !is_fixed(party) };
        let party = ledger.parties.find(&order.party).filter(is_meant)?;
        ordered.excess -= order.open;
        exposure += std::mem::take(&mut ordered.exposure).min(order.open);
        let note = format!("due {}", words::day_and_month(order.date));
        Some(Target {
            order: Some(OrderId::at(at)),
            date: Some(order.date),
            ..Target::party(Side::Payable, party, order.open, note)
        })
    };
    Some((scope.rank(open.into_iter().filter_map(target))?, exposure))
}
