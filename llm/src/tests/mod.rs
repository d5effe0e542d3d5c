mod limits;
mod providers;
mod schema;
mod scripted;
mod session;
mod setup;

use std::time::Duration;

use crate::{ApiKey, Budget, Endpoint, Request, Schema};

const KEY: &str = "secret-7f3a";
const AMPLE: Budget = Budget { calls: 100, retries: 100, tokens: 1_000_000 };

fn request(user: &str) -> Request {
    let schema = Schema::object([("score", Schema::integer(1, 10))]);
    Request { label: "test.rate".into(), system: "Rate it.".into(), user: user.into(), schema }
}

fn endpoint(base_url: &str) -> Endpoint {
    Endpoint {
        base_url: Some(base_url.into()),
        key: Some(ApiKey::new(KEY.into())),
        timeout: Duration::from_secs(60),
        reply_tokens: None,
    }
}
