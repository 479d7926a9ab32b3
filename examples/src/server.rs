//! What the HTTP examples share: an address, errors as JSON, and a clean shutdown.

use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::pin::pin;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::serve::Listener;
use axum::{Json, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use crate::Outcome;

const LARGEST_BODY_BYTES: usize = 4 << 20;
/// How long headers or a body may take to arrive, and a request to finish once the server is to stop.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Address {
    /// The address to listen on. Anyone who can reach it can use the service
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// 0 takes a free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
}

impl Address {
    /// Serves until SIGINT or SIGTERM. The port comes first, since loading a model takes a while.
    pub fn serve(&self, routes: impl FnOnce() -> Outcome<Router>) -> Outcome<()> {
        let listener = TcpListener::bind((self.host, self.port))
            .map_err(|cause| format!("cannot listen on port {}: {cause}", self.port))?;
        let routes = routes()?;
        tokio::runtime::Runtime::new()?.block_on(async {
            let mut interrupt = signal(SignalKind::interrupt())?;
            let mut terminate = signal(SignalKind::terminate())?;
            println!("listening on http://{}", listener.local_addr()?);
            let stop = async move {
                tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
            };
            serve_until(listener, routes, stop).await
        })
    }
}

/// Requests that have begun when `stop` comes still get their answers.
pub async fn serve_until(
    listener: TcpListener,
    routes: Router,
    stop: impl Future<Output = ()>,
) -> Outcome<()> {
    listener.set_nonblocking(true)?;
    let unknown = |status| {
        async move |method: Method, uri: Uri| Refusal(status, format!("there is no {method} {uri}"))
    };
    let routes = routes
        .fallback(unknown(StatusCode::NOT_FOUND))
        .method_not_allowed_fallback(unknown(StatusCode::METHOD_NOT_ALLOWED))
        .layer(DefaultBodyLimit::max(LARGEST_BODY_BYTES));
    let (mut listener, mut stop) = (tokio::net::TcpListener::from_std(listener)?, pin!(stop));
    // `axum::serve` would wait for ever for a client that has gone quiet.
    let (mut http, open) = (http1::Builder::new(), GracefulShutdown::new());
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    loop {
        let (stream, _) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        let service = TowerToHyperService::new(routes.clone());
        tokio::spawn(open.watch(http.serve_connection(TokioIo::new(stream), service)));
    }
    drop(listener);
    let closed = tokio::time::timeout(PATIENCE, open.shutdown()).await;
    Ok(closed.map_err(|_| "some requests were still open at the shutdown")?)
}

/// An answer in the form of OpenAI's errors.
pub struct Refusal(StatusCode, String);

impl Refusal {
    pub fn bad_request(cause: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let kind = if self.0.is_client_error() { "invalid_request_error" } else { "server_error" };
        (self.0, Json(json!({"error": {"message": self.1, "type": kind}}))).into_response()
    }
}

/// A body of JSON, whatever type the request gives it: `curl -d` calls it a form.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let bytes = tokio::time::timeout(PATIENCE, Bytes::from_request(request, state)).await;
        let bytes = bytes
            .map_err(|_| Refusal(StatusCode::REQUEST_TIMEOUT, "the body did not arrive".into()))?
            .map_err(|cause| Refusal(cause.status(), cause.body_text()))?;
        let value = serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes));
        value.map(Self).map_err(|cause| Refusal::bad_request(format!("bad JSON: {cause}")))
    }
}
