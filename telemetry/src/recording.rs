//! Gathers the spans under one piece of work into a trace.

use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use jiff::Timestamp;
use tokio::time::Instant;
use tracing::field::Empty;
use tracing::span::{Attributes, Id, Record};
use tracing::{Instrument, Metadata, info_span};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::{Layer, Registry};
use uuid::Uuid;
use wco_report::{Attribute, Span, SpanId, SpanKind, Trace, TraceId};

use crate::fields::Fields;

/// Runs `work` in a root CHAIN span, on which it may record `input`, `output` and `fault`.
///
/// The clock is read once. Later times add what a monotonic timer says, so no span runs backwards.
pub async fn record<T>(name: &str, clock: fn() -> Timestamp, work: impl Future<Output = T>) -> (T, Trace) {
    install();
    let recording = Arc::new(Recording { start: clock(), began: Instant::now(), drafts: Mutex::default() });
    let index = recording.open(None, name, Fields::of_kind(SpanKind::Chain));
    let root = info_span!(parent: None, "recording", input = Empty, output = Empty, fault = Empty);
    root.with_subscriber(|(id, dispatch)| {
        if let Some(span) = dispatch.downcast_ref::<Registry>().and_then(|registry| registry.span(id)) {
            span.extensions_mut().insert(Place { recording: recording.clone(), index, own: true });
        }
    });
    let output = work.instrument(root).await;
    (output, recording.finish())
}

/// Says on the root span whose trace it is, and what went wrong if anything did.
pub fn label(trace: &mut Trace, session: &str, metadata: &[(&str, String)], fault: Option<String>) {
    let Some(root) = trace.spans.first_mut() else { return };
    root.attributes.insert("session.id".to_owned(), Attribute::Text(session.to_owned()));
    for (name, value) in metadata {
        root.attributes.insert(format!("metadata.{name}"), Attribute::Text(value.clone()));
    }
    root.fault = fault.or(root.fault.take());
}

fn install() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        // Under a program's own subscriber the work still runs, and its trace is the root alone.
        if tracing::subscriber::set_global_default(Registry::default().with(Recorder)).is_ok() {
            // Another thread may just have met a span for the first time, and noted that nobody wants it.
            tracing::callsite::rebuild_interest_cache();
        }
    });
}

struct Recording {
    start: Timestamp,
    began: Instant,
    /// None is removed before the end, and a parent comes before its children.
    drafts: Mutex<Vec<Draft>>,
}

struct Draft {
    parent: Option<usize>,
    name: String,
    fields: Fields,
    start: Timestamp,
    /// When work last left it. That is its end, however long a handle to it is kept.
    left: Option<Timestamp>,
    closed: Option<Timestamp>,
}

impl Recording {
    fn now(&self) -> Timestamp {
        self.start.checked_add(self.began.elapsed()).unwrap_or(self.start)
    }

    fn drafts(&self) -> MutexGuard<'_, Vec<Draft>> {
        self.drafts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(&self, parent: Option<usize>, name: &str, fields: Fields) -> usize {
        let mut drafts = self.drafts();
        let start = self.now();
        drafts.push(Draft { parent, name: name.to_owned(), fields, start, left: None, closed: None });
        drafts.len() - 1
    }

    /// A span that is still open ends here.
    fn finish(&self) -> Trace {
        let drafts = self.drafts();
        let now = self.now();
        let mut spans = Vec::new();
        // For each draft, the kept span that stands for it: itself or its nearest kept ancestor.
        let mut kept: Vec<Option<SpanId>> = Vec::new();
        for draft in drafts.iter() {
            let parent = draft.parent.and_then(|index| kept.get(index)?.clone());
            let Some(kind) = draft.fields.kind else {
                kept.push(parent);
                continue;
            };
            // The low half of the id holds its random bits.
            let id = SpanId(format!("{:016x}", Uuid::now_v7().as_u64_pair().1));
            kept.push(Some(id.clone()));
            spans.push(Span {
                id,
                name: draft.fields.title.clone().unwrap_or_else(|| draft.name.clone()),
                kind,
                start: draft.start,
                end: draft.closed.filter(|_| parent.is_some()).map_or(now, |at| draft.left.unwrap_or(at)),
                parent,
                fault: draft.fields.fault.clone(),
                attributes: draft.fields.attributes.clone(),
            });
        }
        Trace { id: TraceId(Uuid::now_v7().simple().to_string()), spans }
    }
}

/// Where a `tracing` span lies in a recording.
#[derive(Clone)]
struct Place {
    recording: Arc<Recording>,
    index: usize,
    /// False if the span has no `kind`, and the draft is an ancestor's.
    own: bool,
}

struct Recorder;

impl Layer<Registry> for Recorder {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, Registry>) -> bool {
        metadata.is_span()
    }

    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, Registry>) {
        let Some(span) = context.span(id) else { return };
        let inherited = span.parent().and_then(|parent| parent.extensions().get::<Place>().cloned());
        let Some(mut place) = inherited else { return };
        place.own = attributes.fields().field("kind").is_some();
        if place.own {
            let mut fields = Fields::default();
            attributes.record(&mut fields);
            place.index = place.recording.open(Some(place.index), span.name(), fields);
        }
        span.extensions_mut().insert(place);
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, Registry>) {
        update(id, &context, |draft, _| values.record(&mut draft.fields));
    }

    fn on_exit(&self, id: &Id, context: Context<'_, Registry>) {
        update(id, &context, |draft, now| draft.left = Some(now));
    }

    fn on_close(&self, id: Id, context: Context<'_, Registry>) {
        update(&id, &context, |draft, now| draft.closed = Some(now));
    }
}

fn update(id: &Id, context: &Context<'_, Registry>, change: impl FnOnce(&mut Draft, Timestamp)) {
    let place = context.span(id).and_then(|span| span.extensions().get::<Place>().cloned());
    if let Some(Place { recording, index, own: true }) = place
        && let Some(draft) = recording.drafts().get_mut(index)
    {
        change(draft, recording.now());
    }
}
