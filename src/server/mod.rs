//! The board and its HTTP API, on loopback only.

mod assets;
mod events;
mod guard;
mod routes;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::{Router, middleware};

use crate::config::Level;
use crate::error::{Error, Result};

/// Tried first, since a browser remembers the theme for each port.
const USUAL_PORT: u16 = 4747;
const MAX_BODY_BYTES: usize = 64 << 10;

pub struct Settings {
    pub root: PathBuf,
    pub level: Option<Level>,
    /// The reviewer. `None` is git's `user.name`.
    pub by: Option<String>,
    /// The base of diffs and of runs.
    pub since: Option<String>,
}

struct Shared {
    settings: Settings,
    token: String,
    events: events::Hub,
}

pub struct Server {
    listener: TcpListener,
    shared: Arc<Shared>,
    /// Opens the board. The token is in its fragment, which a browser sends nowhere.
    pub link: String,
}

impl Server {
    pub fn bind(port: Option<u16>, settings: Settings) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind).map_err(cannot_listen)?;
        listener.set_nonblocking(true).map_err(cannot_listen)?;
        let token = guard::new_token()?;
        let link = format!("http://{}/#token={token}", listener.local_addr().map_err(cannot_listen)?);
        Ok(Self { listener, link, shared: Arc::new(Shared { settings, token, events: events::Hub::new() }) })
    }

    pub async fn serve(self) -> Result<()> {
        let api = routes::api().layer(middleware::from_fn_with_state(self.shared.clone(), guard::token));
        let app = Router::new()
            .nest("/api", api)
            .fallback(axum::routing::get(assets::file))
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(middleware::from_fn(guard::local))
            .layer(middleware::map_response(guard::finish))
            .with_state(self.shared.clone());
        tokio::spawn(events::watch(self.shared));
        let listener = tokio::net::TcpListener::from_std(self.listener).map_err(cannot_listen)?;
        axum::serve(listener, app).await.map_err(cannot_listen)
    }
}

fn cannot_listen(error: std::io::Error) -> Error {
    Error::new(format!("cannot listen on 127.0.0.1: {error}"), "choose another --port, or 0 for any free one")
}
