//! The server: pages and the API over one [`Service`]. Every route is in one table, with who may use it.

mod api;
mod assets;
mod failure;
mod guard;
mod listing;
mod lists;
mod openapi;
mod pages;
mod paging;
mod route;
mod routes;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use axum::{Router, middleware};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use wco_orchestrator::Secret;
use wco_service::Service;

#[derive(Clone)]
struct App {
    service: Service,
    /// Where browsers reach it, with no last slash.
    url: Arc<str>,
    stop: CancellationToken,
}

impl App {
    /// Behind a proxy that ends TLS.
    fn is_secure(&self) -> bool {
        self.url.starts_with("https://")
    }
}

/// After `stop`, it takes no new request, and returns when those under way have been answered.
pub async fn serve(
    service: Service,
    listener: TcpListener,
    url: &str,
    stop: CancellationToken,
) -> io::Result<()> {
    let app = App { service, url: url.trim_end_matches('/').into(), stop: stop.clone() };
    let router = routes::all().into_iter().fold(Router::new(), |router, route| {
        let guard = middleware::from_fn_with_state((app.clone(), route.access), guard::admit);
        router.route(route.path, route.handler.route_layer(guard))
    });
    let router = router.layer(middleware::from_fn_with_state(app.clone(), failure::finish)).with_state(app);
    let service = router.into_make_service_with_connect_info::<SocketAddr>();
    axum::serve(listener, service).with_graceful_shutdown(stop.cancelled_owned()).await
}

pub fn welcome_link(url: &str, code: &Secret) -> String {
    format!("{}/welcome?code={}", url.trim_end_matches('/'), code.reveal())
}
