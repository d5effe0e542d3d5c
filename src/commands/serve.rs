//! `wco serve`

use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use wco_orchestrator::{Environment, ModelChoice};
use wco_service::{Limits, Service};

use super::{Context, ModelArgs};
use crate::terminal;

/// Under the 30 seconds that most supervisors wait. A job that takes longer is taken over.
const GRACE: Duration = Duration::from_secs(25);
pub const USUAL_PORT: u16 = 8080;

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on; 0.0.0.0 for every one
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// With 0, any that is free
    #[arg(long, default_value_t = USUAL_PORT)]
    port: u16,
    /// Where browsers reach it, behind a proxy. With https://, the cookie is for HTTPS only
    #[arg(long, env = "WCO_URL")]
    url: Option<String>,
    /// The most that one company's files may come to, unzipped
    #[arg(long, value_name = "MB", default_value_t = Limits::default().upload_bytes / 1_000_000, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    max_upload: u64,
    /// The most memory that one run or upload may take. One that needs more fails alone
    #[arg(long, value_name = "MB", default_value_t = Limits::default().memory_bytes / 1_000_000, value_parser = clap::value_parser!(u64).range(100..=10_000_000))]
    max_memory: u64,
    /// How long a silent server keeps its job before another takes it over
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().lease.as_secs(), value_parser = clap::value_parser!(u64).range(1..=3600))]
    lease: u64,
    #[command(flatten)]
    model: ModelArgs,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let is_web = |url: &String| url.starts_with("http://") || url.starts_with("https://");
    ensure!(args.url.iter().all(is_web), "`--url` starts with https:// or http://.");
    let limits = Limits {
        upload_bytes: args.max_upload * 1_000_000,
        memory_bytes: args.max_memory * 1_000_000,
        lease: Duration::from_secs(args.lease),
    };
    let (listener, own_url) = listen(args.host, args.port).await?;
    let (url, service) =
        (args.url.unwrap_or(own_url), open(&context.environment, args.model.choice(), limits).await?);
    let mut greeting = format!("Serving at {url}\n");
    if let Some(code) = service.first_start().await? {
        greeting += &format!(
            "To create the first admin, open this one-time link:\n{}\n",
            wco_dashboard::welcome_link(&url, &code)
        );
    }
    until_stopped(service, listener, &url, &greeting).await
}

pub async fn work(context: &Context) -> anyhow::Result<()> {
    // Ctrl-C and a supervisor signal all of a server's processes, but the server lets a run under way end.
    let _unheeded = signal()?;
    Ok(wco_service::take_order(&context.environment).await?)
}

/// The store is a throwaway, so the demo never mixes with anyone's books.
pub async fn demo(port: u16, model: ModelChoice, context: &Context) -> anyhow::Result<()> {
    let (folder, (listener, url)) = (tempfile::tempdir()?, listen(Ipv4Addr::LOCALHOST.into(), port).await?);
    let service =
        open(&context.environment.with_store(&folder.path().join("demo.db")), model, Limits::default())
            .await?;
    terminal::say("Running six weeks of the demo company…");
    let link = wco_dashboard::welcome_link(&url, &service.stage_demo().await?);
    if std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        open::that_detached(&link).ok();
    }
    until_stopped(
        service,
        listener,
        &url,
        &format!(
            "Serving at {url}\nOpen this one-time link. Ctrl-C stops the demo, and nothing is kept.\n{link}\n"
        ),
    )
    .await
}

pub async fn open(environment: &Environment, model: ModelChoice, limits: Limits) -> anyhow::Result<Service> {
    Ok(Service::open(environment, model, limits, Arc::new(terminal::say)).await?)
}

async fn listen(host: IpAddr, port: u16) -> anyhow::Result<(TcpListener, String)> {
    let refused =
        |error| anyhow!("Could not listen on {host}, port {port}: {error}. Choose another with `--port`.");
    let listener = TcpListener::bind((host, port)).await.map_err(refused)?;
    let mut address = listener.local_addr()?;
    if host.is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    Ok((listener, format!("http://{address}")))
}

async fn until_stopped(
    service: Service,
    listener: TcpListener,
    url: &str,
    greeting: &str,
) -> anyhow::Result<()> {
    let (stop, signalled) = (CancellationToken::new(), signal()?);
    terminal::print(greeting)?;
    let work = async {
        tokio::join!(
            wco_dashboard::serve(service.clone(), listener, url, stop.clone()),
            service.keep_up(stop.clone())
        )
        .0
    };
    let patience = async {
        signalled.await;
        service.log("Stopping, once the work under way has ended.");
        stop.cancel();
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        ended = work => ended?,
        () = patience => service.log("Stopped with work under way. The next server takes over any job."),
    }
    Ok(())
}

#[cfg(unix)]
fn signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
