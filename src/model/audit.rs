//! What `status` reports. Serialized, it is its JSON.

use serde::Serialize;

use super::{Column, Decision, Grade, Notice, Task};

#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    pub schema: u32,
    /// There is no error.
    pub passed: bool,
    pub level: &'static str,
    pub verification_on: bool,
    pub summary: Progress,
    pub review: ReviewMetrics,
    pub specs: Vec<SpecAudit>,
    pub errors: Vec<SpecNotice>,
    pub warnings: Vec<SpecNotice>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SpecAudit {
    pub spec: String,
    pub file: String,
    #[serde(flatten)]
    pub progress: Progress,
    pub phases: Vec<PhaseAudit>,
    pub tasks: Vec<TaskAudit>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PhaseAudit {
    pub phase: String,
    #[serde(flatten)]
    pub progress: Progress,
}

#[derive(Clone, Debug, Serialize)]
pub struct TaskAudit {
    pub id: String,
    pub title: String,
    pub status: Option<String>,
    pub list: Column,
    /// Done, with a passing result that is not stale.
    pub verified: bool,
    /// The grade in its record, unless its files have changed since.
    pub evidence: Option<Grade>,
    /// The paths and requirement ids that were read from it.
    pub files: Vec<String>,
    pub requirements: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SpecNotice {
    pub spec: Option<String>,
    #[serde(flatten)]
    pub notice: Notice,
}

/// Absorbed tasks are not counted.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Progress {
    pub total: usize,
    /// Marked done or, with no status, passed.
    pub done: usize,
    /// Done, with a passing result that is not stale.
    pub verified: usize,
    pub awaiting_review: usize,
}

impl std::ops::AddAssign for Progress {
    fn add_assign(&mut self, other: Self) {
        self.total += other.total;
        self.done += other.done;
        self.verified += other.verified;
        self.awaiting_review += other.awaiting_review;
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ReviewMetrics {
    pub approvals: usize,
    pub rejections: usize,
    /// Rejections as a share of all decisions, from 0 to 1.
    pub rejection_rate: Option<f64>,
    /// Decisions for each task that has had one.
    pub iterations_per_task: Option<f64>,
    /// The mean time from the first submission to the approval that ends its rounds.
    pub seconds_to_approval: Option<f64>,
}

impl ReviewMetrics {
    pub fn of<'a>(tasks: impl Iterator<Item = &'a Task>) -> Self {
        let time = |text: &str| text.parse::<jiff::Timestamp>().ok().map(jiff::Timestamp::as_second);
        let (mut metrics, mut reviewed, mut waits) = (Self::default(), 0, Vec::new());
        for history in tasks.map(|task| &task.state.review.history).filter(|history| !history.is_empty()) {
            reviewed += 1;
            let mut first_submitted = None;
            for round in history {
                first_submitted = first_submitted.or(time(&round.submitted_at));
                metrics.rejections += usize::from(round.status == Decision::Rejected);
                if round.status == Decision::Approved {
                    metrics.approvals += 1;
                    let approved = round.approved_at.as_deref().and_then(time);
                    waits.extend(first_submitted.take().zip(approved).map(|(from, to)| (to - from).max(0) as f64));
                }
            }
        }
        let ratio = |sum: f64, count: usize| (count > 0).then(|| sum / count as f64);
        let decisions = metrics.approvals + metrics.rejections;
        metrics.rejection_rate = ratio(metrics.rejections as f64, decisions);
        metrics.iterations_per_task = ratio(decisions as f64, reviewed);
        metrics.seconds_to_approval = ratio(waits.iter().sum(), waits.len());
        metrics
    }
}
