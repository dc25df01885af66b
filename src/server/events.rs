//! Server-sent events: that files changed, and how a run is going.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::broadcast;

use super::Shared;
use crate::app::cards;
use crate::{exec, runtime};

pub struct Hub {
    sender: broadcast::Sender<Event>,
    /// The last event of each run that is under way, by spec and id.
    running: Mutex<BTreeMap<(String, String), Event>>,
}

impl Hub {
    pub fn new() -> Self {
        Self { sender: broadcast::Sender::new(64), running: Mutex::default() }
    }

    fn running(&self) -> MutexGuard<'_, BTreeMap<(String, String), Event>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// That nobody listens is no fault.
    fn send(&self, event: Event) {
        let _ = self.sender.send(event);
    }
}

fn change() -> Event {
    Event::default().event("change").data("{}")
}

/// It opens with a change, as does falling behind, since the listener may have missed one.
/// The runs that are under way follow.
pub async fn listen(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    let later = stream::unfold(shared.events.sender.subscribe(), |mut receiver| async {
        Some((receiver.recv().await.unwrap_or_else(|_| change()), receiver))
    });
    let so_far: Vec<Event> = [change()].into_iter().chain(shared.events.running().values().cloned()).collect();
    Sse::new(stream::iter(so_far).chain(later).map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default())
}

/// Looks at the disk only while someone listens, and at a large tree less often.
pub async fn watch(shared: Arc<Shared>) {
    let mut last = None;
    loop {
        let started = Instant::now();
        if shared.events.sender.receiver_count() > 0 {
            let root = shared.settings.root.clone();
            let now = runtime::blocking(move || Ok(cards::pulse(&root))).await.ok();
            if std::mem::replace(&mut last, now) != now {
                shared.events.send(change());
            }
        }
        tokio::time::sleep((started.elapsed() * 10).clamp(Duration::from_millis(300), Duration::from_secs(3))).await;
    }
}

/// Announces one task's run, from its creation until it is dropped. Each event holds the whole state.
pub struct Progress<'a> {
    hub: &'a Hub,
    spec: &'a str,
    id: &'a str,
    commands: Mutex<Commands>,
}

#[derive(Default)]
struct Commands {
    total: usize,
    started: BTreeMap<usize, Value>,
}

impl<'a> Progress<'a> {
    pub fn start(hub: &'a Hub, spec: &'a str, id: &'a str) -> Self {
        let progress = Self { hub, spec, id, commands: Mutex::default() };
        progress.announce(true, &Commands::default());
        progress
    }

    pub fn note(&self, event: exec::Event) {
        let mut commands = self.commands.lock().unwrap_or_else(PoisonError::into_inner);
        let mut set =
            |job, command, state| drop(commands.started.insert(job, json!({"command": command, "state": state})));
        match event {
            exec::Event::Started { job, command } => set(job, command, "running"),
            exec::Event::Finished { job, command, passed } => set(job, command, if passed { "pass" } else { "fail" }),
            exec::Event::Planned(total) => commands.total = total,
        }
        self.announce(true, &commands);
    }

    fn announce(&self, running: bool, commands: &Commands) {
        let started: Vec<&Value> = commands.started.values().collect();
        let run =
            json!({"spec": self.spec, "id": self.id, "running": running, "total": commands.total, "commands": started});
        let event = Event::default().event("run").data(run.to_string());
        let task = (self.spec.to_owned(), self.id.to_owned());
        if running {
            self.hub.running().insert(task, event.clone());
        } else {
            self.hub.running().remove(&task);
        }
        self.hub.send(event);
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.announce(false, &self.commands.lock().unwrap_or_else(PoisonError::into_inner));
    }
}
