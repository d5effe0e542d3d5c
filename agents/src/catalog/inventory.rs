//! What the inventory agent can put forward. Stock becomes cash only as it is not bought, or is sold.

use rust_decimal::prelude::ToPrimitive;
use wco_forecast::YEAR_DAYS;
use wco_ledger::{Action, Id, InventoryKind, Item, ItemId, Money, Share, Side, Value, words};
use wco_report::{AbcClass, Agent, Confidence, Disruption, StockStatus};

use super::orders::{CANCEL_ORDERS, DEFER_ORDERS};
use crate::inventory::{MONTH_DAYS, Position, cost};
use crate::lever::{Impact, LeverKind, Proposal, Scope, Target, Tuning};
use crate::text::Subject;

pub(crate) static LEVERS: [LeverKind; 7] =
    [RUN_DOWN, LOWER_POINTS, DEFER_ORDERS, CANCEL_ORDERS, SELL_DEAD, RESTOCK, CHECK_LIST];

const DAYS_TO_FIND_BUYERS: i32 = 30;
const DAYS_TO_SELL: i32 = 60;

const RUN_DOWN: LeverKind = LeverKind {
    key: "run_down_excess",
    agent: Agent::Inventory,
    owner: "Supply chain manager",
    title: "Stop buying {.count} overstocked item[s], starting with {.first}",
    text: "{.total} of stock is above what is needed and would be used within a year. From {.start}, place no order \
           until each item is down to its reorder point, above all {.named}. The purchases avoided release {.cash} by \
           {.complete}.",
    measure: "Excess that a year's use covers",
    method: "It is about each item's excess, up to a year's use less what is on order × the share that is run down, as far as there are purchases to avoid",
    confidence: Confidence::Medium,
    assumptions: &[
        "Buyers run down {.excess_run_down} of the excess, and demand stays as it has been.",
        "Orders already placed still arrive. Cash comes only when each avoided bill would have been paid.",
        "What the busiest of the next six months needs is no excess. Making less of a product saves only its materials.",
    ],
    risks: &[
        "Stock may be held for a known order or a shutdown. Have planning confirm the largest items.",
        "Smaller orders can lose a volume price, and stock pledged to a lender supports less borrowing as it falls.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Internal,
    impact: Impact::CutsStock,
    propose: run_down,
};

fn run_down(scope: Scope) -> Option<Proposal> {
    let currency = scope.books().currency();
    // What is on order is part of the year's buying, and is for cancelling or deferring.
    let usable =
        |position: &Position| position.excess_units.min(12.0 * position.monthly() - position.on_order);
    let targets = rank(scope, |_, item, position| {
        let cover = position
            .months_of_cover()
            .filter(|_| position.excess.is_positive() && is_bought_outside(scope, item))?;
        let note = format!(
            "{} months' cover; reorder at {}",
            words::number(cover, 1),
            words::number(position.peak_policy?.reorder_point, 0)
        );
        Some((cost(item, usable(position), currency), note))
    })?;
    let share = scope.share(scope.assumptions().excess_run_down);
    let proposal = buy_less(scope, targets, share.to_f64(), |_, position| usable(position));
    Some(proposal.assuming("excess_run_down", "Share that is run down", Value::ratio(share.to_f64())))
}

/// Buying less from one of the group's own entities saves the group no payment.
fn is_bought_outside(scope: Scope, item: &Item) -> bool {
    let books = scope.books();
    let supplier =
        item.supplier.zip(books.stock.as_ref()).map(|(supplier, stock)| stock.suppliers.name(supplier));
    !supplier.is_some_and(|name| books.intercompany.has(name))
}

const WITHOUT_PURCHASES: &str = "{.total} of stock is above what is needed, above all {.named}. From {.start}, buy none \
    of it until it is down to its reorder point. The forecast holds no purchases to avoid, so it counts no cash for this.";

/// `share` of each target is not bought, from its lead time on, for as long as its `units` last.
fn buy_less(
    scope: Scope,
    mut targets: Vec<Target>,
    share: f64,
    units: impl Fn(&Item, &Position) -> f64,
) -> Proposal {
    let currency = scope.books().currency();
    let jump = scope.books().settings.roadmap.demand_jump.to_f64();
    let start = scope.start();
    let mut edits = Vec::new();
    let mut points = Vec::new();
    let mut exposure = 0.0;
    for (target, item, position) in items(scope, &targets) {
        let units = units(item, position);
        let lead = item.lead_time_days.map_or(0, i32::from);
        let daily = position.monthly() / f64::from(MONTH_DAYS);
        let from = start + lead;
        let days = (units / daily - 1e-9).ceil().clamp(1.0, YEAR_DAYS.into()) as i32;
        let avoided = target.amount.to_f64() * share * bought_share(scope, item);
        edits.push(Action::Buy { cost: -currency.round_f64(avoided), days }.starting(from));
        points.push(position.peak_policy.map(|policy| (item.reorder_point, policy.reorder_point)));
        let uncovered = jump * daily * f64::from(lead) - position.policy.map_or(0.0, |it| it.safety_stock);
        exposure += avoided.min(uncovered.max(0.0) * target.amount.to_f64() / units);
    }
    targets.iter_mut().zip(points).for_each(|(target, point)| target.setting = point);
    if scope.analysis.engine.daily_volume(Side::Payable) <= 0.0 {
        return Proposal { text: Some(WITHOUT_PURCHASES), ..Proposal::new(start, Vec::new(), targets) };
    }
    Proposal { exposure: currency.round_f64(exposure), ..Proposal::new(start, edits, targets) }
}

/// Making less saves the materials in an item's cost, and not the wages or the overhead.
fn bought_share(scope: Scope, item: &Item) -> f64 {
    let rate = scope.analysis.engine.run_rate;
    let is_made = item.kind == Some(InventoryKind::FinishedGoods) && item.supplier.is_none();
    let share = rate.purchases.zip(rate.cogs).and_then(|(bought, cost)| bought.checked_div(cost)?.to_f64());
    share.filter(|_| is_made).map_or(1.0, |share| share.clamp(0.0, 1.0))
}

const LOWER_POINTS: LeverKind = LeverKind {
    key: "lower_reorder_points",
    agent: Agent::Inventory,
    owner: "Supply chain manager",
    title: "Lower {.count} reorder point[s], starting with {.first}",
    text: "Reorder points above what the service level needs hold {.total} of stock. From {.start}, set those on the \
           worklist, first {.named}. Each next order then comes later, which releases {.cash} by {.complete}.",
    measure: "Held above need",
    method: "It is about each item's reorder point less the one that it needs, up to its stock above safety stock × the share that is run down",
    confidence: Confidence::Medium,
    assumptions: &[
        "Buyers run down {.excess_run_down} of it, and demand and lead times stay as they have been.",
        "Items in excess are left to be run down, so none counts twice.",
    ],
    risks: &[
        "A higher point may allow for an unreliable supplier. Have planning confirm the lead times of the largest items.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Internal,
    impact: Impact::CutsStock,
    propose: lower_points,
};

fn lower_points(scope: Scope) -> Option<Proposal> {
    let surplus = |item: &Item, position: &Position| {
        let now = item.reorder_point?;
        let policy = position
            .peak_policy
            .filter(|_| position.excess_units == 0.0 && is_bought_outside(scope, item))?;
        Some(
            (now - policy.reorder_point)
                .min(position.on_hand - policy.safety_stock)
                .min(12.0 * position.monthly()),
        )
    };
    let targets = rank(scope, |_, item, position| {
        let [now, new] =
            [item.reorder_point?, position.peak_policy?.reorder_point].map(|units| words::number(units, 1));
        Some((cost(item, surplus(item, position)?, scope.books().currency()), format!("from {now} to {new}")))
    })?;
    let share = scope.share(scope.assumptions().excess_run_down).to_f64();
    let proposal =
        buy_less(scope, targets, share, |item, position| surplus(item, position).unwrap_or_default());
    Some(proposal.assuming("excess_run_down", "Share that is run down", Value::ratio(share)))
}

const SELL_DEAD: LeverKind = LeverKind {
    key: "sell_dead_stock",
    agent: Agent::Inventory,
    owner: "Supply chain manager",
    title: "Sell {.count} dead item[s], starting with {.first}",
    text: "{.total} of stock has no demand. From {.start}, offer it to its suppliers and to brokers, first {.named}. That \
           brings in {.cash} by {.complete}, and books a loss of {.loss} unless it is already provided for.",
    measure: "At cost",
    method: "It is about the stock's cost × the share of cost that it sells for",
    confidence: Confidence::Low,
    assumptions: &["It sells for {.dead_stock_recovery} of its cost. The cycle falls by its whole cost."],
    risks: &[
        "A part may be held for warranty or service. Have engineering release each item first.",
        "The loss lowers profit, and may count in a covenant.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Request,
    impact: Impact::CutsStock,
    propose: sell_dead,
};

fn sell_dead(scope: Scope) -> Option<Proposal> {
    let targets = rank(scope, |_, _, position| {
        (position.status == StockStatus::Dead)
            .then(|| (position.value, format!("{} on hand", words::number(position.on_hand, 1))))
    })?;
    let recovery = scope.cautious(scope.assumptions().dead_stock_recovery);
    let from = scope.start() + DAYS_TO_FIND_BUYERS;
    let sale = Action::Sell { cost: targets.iter().map(|it| it.amount).sum(), recovery, days: DAYS_TO_SELL };
    let proposal = Proposal::new(
        scope.start(),
        vec![sale.starting(from).scaled(scope.own().take_up.unwrap_or(Share::ALL))],
        targets,
    );
    Some(proposal.assuming("dead_stock_recovery", "Share of cost recovered", Value::ratio(recovery.to_f64())))
}

const RESTOCK: LeverKind = LeverKind {
    key: "restock",
    agent: Agent::Inventory,
    owner: "Supply chain manager",
    title: "Restock {.count} class A item[s] now under safety stock, starting with {.first}",
    text: "Stock that much of the business rests on could run out before a delivery. On {.start}, order up to the \
           reorder point, first {.named}. That ties up {.tied_up}, to protect sales.",
    measure: "To buy",
    method: "It is about what each item lacks of its reorder point, at least its minimum order × its unit cost",
    confidence: Confidence::Medium,
    assumptions: &[
        "What is on order is counted. An order that names no item goes first to what its supplier's items lack.",
        "Being short costs {.shortage_cost_rate} of the missing stock's cost a year. That counts in its value, not as profit.",
    ],
    risks: &[
        "An order may already be on its way. Check open purchase orders, and expedite before buying more.",
    ],
    tunings: &[Tuning::LargestOnly],
    needs_return: false,
    spends_cash: true,
    disruption: Disruption::Internal,
    impact: Impact::Nobody,
    propose: restock,
};

fn restock(scope: Scope) -> Option<Proposal> {
    let records = &scope.analysis.inventory.section.items;
    let targets = rank(scope, |id, item, position| {
        let coming = position.on_hand + position.on_order;
        let policy = position.policy.filter(|policy| coming < policy.safety_stock)?;
        let units = (policy.reorder_point - coming).ceil().max(item.min_order.unwrap_or(0.0));
        let note =
            format!("order {}; {} on hand", words::number(units, 1), words::number(position.on_hand, 1));
        (records[id.index()].class == Some(AbcClass::A))
            .then(|| (cost(item, units, scope.books().currency()), note))
    })?;
    let arrives = |item: &Item| scope.start() + item.lead_time_days.map_or(0, i32::from);
    let buy = |(target, item, _): (&Target, _, _)| {
        Action::Buy { cost: target.amount, days: 1 }.starting(arrives(item))
    };
    let edits = items(scope, &targets).map(buy).collect();
    let rate = scope.assumptions().shortage_cost_rate;
    let guarded = scope.books().currency().round(targets.iter().map(|it| it.amount).sum::<Money>() * rate);
    let proposal = Proposal { guarded, ..Proposal::new(scope.start(), edits, targets) };
    Some(proposal.assuming("shortage_cost_rate", "Cost of being short", Value::ratio(rate.to_f64())))
}

const CHECK_LIST: LeverKind = LeverKind {
    key: "check_stock",
    agent: Agent::Inventory,
    owner: "Financial controller",
    title: "Check the stock list before acting on it, starting with {.first}",
    text: "Stock of {inventory.value} is out of all proportion to the business. By {.complete}, agree it to the general \
           ledger and count the largest items: {.named}. Then run the analysis again.",
    measure: "At cost",
    method: "There is none until the list is confirmed",
    confidence: Confidence::High,
    assumptions: &[
        "The cause is more likely a unit, a cost or an export than real stock, so no cash is counted on it.",
    ],
    risks: &[
        "If the stock is real, much of it will need writing down. If it is not, any figure given to a lender overstates the security.",
    ],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    disruption: Disruption::Internal,
    impact: Impact::Nobody,
    propose: check_list,
};

fn check_list(scope: Scope) -> Option<Proposal> {
    let study = Some(&scope.analysis.inventory).filter(|study| study.looks_wrong)?;
    let held = study.positions.iter().enumerate().filter(|(_, position)| position.value.is_positive());
    let targets = scope.rank(held.map(|(at, position)| {
        target(ItemId::at(at), (position.value, format!("{} on hand", words::number(position.on_hand, 1))))
    }))?;
    Some(Proposal::new(scope.start(), Vec::new(), targets).by(scope.start() + 14))
}

/// The items for which `pick` gives an amount and a note. None from a list that looks wrong, and no work in
/// progress, which is neither bought nor sold as it is.
fn rank(
    scope: Scope,
    pick: impl Fn(ItemId, &Item, &Position) -> Option<(Money, String)>,
) -> Option<Vec<Target>> {
    let study = Some(&scope.analysis.inventory).filter(|study| !study.looks_wrong)?;
    let all = scope.books().stock.as_ref()?.items.iter().zip(&study.positions).enumerate();
    let picked =
        all.filter(|(_, (item, _))| !item.is_work_in_progress()).filter_map(|(at, (item, position))| {
            Some(target(ItemId::at(at), pick(ItemId::at(at), item, position)?))
        });
    scope.rank(picked.filter(|target| target.amount.is_positive()))
}

fn target(item: ItemId, (amount, note): (Money, String)) -> Target {
    Target::new(Subject::Item(item), amount, note)
}

fn items<'a>(
    scope: Scope<'a>,
    targets: &'a [Target],
) -> impl Iterator<Item = (&'a Target, &'a Item, &'a Position)> {
    targets.iter().filter_map(move |target| {
        let Subject::Item(id) = target.subject else { return None };
        Some((
            target,
            scope.books().stock.as_ref()?.item(id),
            &scope.analysis.inventory.positions[id.index()],
        ))
    })
}
