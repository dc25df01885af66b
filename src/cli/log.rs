//! `AUTOSPEC_LOG`, with which a user can learn why something happened.

use tracing::level_filters::LevelFilter;

/// Without the variable there is no subscriber, and an event costs one comparison.
pub fn start() {
    let Ok(wanted) = std::env::var("AUTOSPEC_LOG") else { return };
    let level = match wanted.trim().to_ascii_lowercase().as_str() {
        "" | "0" | "false" | "no" | "off" => return,
        "error" => LevelFilter::ERROR,
        "warn" => LevelFilter::WARN,
        "info" => LevelFilter::INFO,
        "trace" => LevelFilter::TRACE,
        _ => LevelFilter::DEBUG,
    };
    let subscriber = tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr);
    let _ = subscriber.with_timer(tracing_subscriber::fmt::time::uptime()).try_init();
}
