//! Why a collector could not be used, in words for the person who set it up.

use std::time::Duration;

/// No message repeats a variable's value or a server's words, since either may hold a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CollectorError {
    #[error("{variable} is not a web address. Write it in full, like http://localhost:6006")]
    NotAUrl { variable: &'static str },
    #[error(
        "{variable} holds a user name, a password, a `?` or a `#`. Remove it, and give any key as PHOENIX_API_KEY or in OTEL_EXPORTER_OTLP_HEADERS."
    )]
    UrlExtras { variable: &'static str },
    #[error("PHOENIX_API_KEY holds a space or a character that no key has. Copy it again from Phoenix.")]
    BadKey,
    #[error("{variable} could not be read. Write it as name=value, with commas between headers.")]
    BadHeaders { variable: &'static str },
    #[error(
        "The collector at {location} could not be reached ({cause}). Check that it is running, and that this is its HTTP port, not its gRPC port."
    )]
    Unreachable { location: String, cause: String },
    #[error(
        "The collector at {location} did not finish within {:.1} s. Check the network and the collector's load, then try again.",
        limit.as_secs_f64()
    )]
    Slow { location: String, limit: Duration },
    #[error(
        "The collector at {location} refused access (HTTP {status}). Set PHOENIX_API_KEY to a current key that may write, or give another collector's key in OTEL_EXPORTER_OTLP_HEADERS."
    )]
    Key { location: String, status: u16 },
    #[error(
        "The collector at {location} redirects elsewhere, and redirects are not followed. Set the endpoint to its final address."
    )]
    Redirect { location: String },
    #[error("The collector at {location} is unavailable (HTTP {status}). Check its log, then try again.")]
    Unavailable { location: String, status: u16 },
    #[error("The collector at {location} refused {what} (HTTP {status}). Check its log and its version.")]
    Refused { location: String, what: &'static str, status: u16 },
    #[error("The collector at {location} dropped {count} of the spans. Check its log and its limits.")]
    Dropped { location: String, count: i64 },
    #[error(
        "The server at {location} does not take OTLP traces over HTTP. Set the endpoint to the collector's own address, like http://localhost:6006"
    )]
    NotOtlp { location: String },
    #[error(
        "The server at {location} does not answer as Phoenix does, and only Phoenix keeps experiments. Set PHOENIX_COLLECTOR_ENDPOINT to a Phoenix server."
    )]
    NotPhoenix { location: String },
    #[error("The experiment has no scored case to show in Phoenix. Make more judged runs, then repeat it.")]
    NoCases,
    #[error("Nothing was sent, because {cause}. Try again, and report this as a bug if it lasts.")]
    Unsendable { cause: String },
}
