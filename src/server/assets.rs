//! The board's built files, which are part of the binary.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};

pub async fn file(uri: Uri) -> Response {
    let (kind, text) = match uri.path() {
        "/" | "/index.html" => ("text/html; charset=utf-8", include_str!("../../board/dist/index.html")),
        "/board.js" => ("text/javascript; charset=utf-8", include_str!("../../board/dist/board.js")),
        "/board.css" => ("text/css; charset=utf-8", include_str!("../../board/dist/board.css")),
        "/icon.svg" => ("image/svg+xml", include_str!("../../board/dist/icon.svg")),
        "/licenses.md" => ("text/plain; charset=utf-8", include_str!("../../board/dist/licenses.md")),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    ([(CONTENT_TYPE, kind)], text).into_response()
}
