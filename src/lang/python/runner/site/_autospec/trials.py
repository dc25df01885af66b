"""Tries each mutant in a forked process, so that what came before the fork is done only once.

A kill counts only when the same tests pass in the same order without the mutant. A trial that cannot be
decided here is not reported, and the verifier then tries it the plain way.
"""

from __future__ import annotations

import gc
import json
import os
import signal
import sys
from marshal import dumps, loads
from os import write
from select import select
from signal import setitimer
from time import monotonic
from typing import Any, Callable, Dict, NamedTuple, Sequence

from .events import append
from .failures import Failure
from .lines import recorder
from .session import Request, TestId

Fate = Dict[str, Any]

# A test hangs when it takes this many times its own processor time, and these seconds more.
SLOWER, SLACK = 10, 0.3
CHILD_POLL_SECONDS = 0.05


class Trial(NamedTuple):
    position: int
    file: str
    start: int
    end: int
    text: bytes
    tests: list[TestId]
    wants_assertion: bool
    seconds: float
    # Whether another part of the command has some of its tests.
    is_partial: bool = False

    def mutate(self, source: bytes) -> bytes:
        return source[: self.start] + self.text + source[self.end :]


class Plan:
    """The folder that the verifier made for the trials: `trials.json` comes in, and `fates` goes out."""

    def __init__(self, request: Request) -> None:
        self.request, self.folder = request, request.plan or ""
        with open(self.path("trials.json"), encoding="utf-8") as file:
            self.trials = [self.trial(position, trial) for position, trial in enumerate(json.load(file))]
        del os.environ["AUTOSPEC_PYTHON_MUTANTS"]
        self.sources: dict[str, bytes] = {}
        copy = os.environ.get("AUTOSPEC_PYTHON_COPY")
        for path in {trial.file for trial in self.trials}:
            if copy and path.startswith(copy + os.sep):
                with open(path, "rb") as source:
                    self.sources[path] = source.read()

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def trial(self, position: int, listed: dict[str, Any]) -> Trial:
        mutant, edit = listed["mutant"], listed["mutant"]["replacement"]
        file = os.path.realpath(os.path.join(self.request.root, mutant["file"]))
        place = file, edit["range"]["start"], edit["range"]["end"]
        tests, seconds = self.request.tests(listed["tests"]), listed["timeout_ms"] / 1000
        return Trial(position, *place, edit["text"].encode(), tests, listed["wants_assertion"], seconds)

    def open_trials(self) -> list[Trial]:
        """Those with no fate yet. A file that lies outside the scratch copy is never written."""
        with open(self.path("fates"), encoding="utf-8") as file:
            decided = {json.loads(line)[0] for line in file}
        return [trial for trial in self.trials if trial.position not in decided and trial.file in self.sources]

    def report(self, trial: Trial, fate: Fate) -> None:
        append(self.path("fates"), [trial.position, fate])

    def finish(self) -> None:
        append(self.path("finished"), True)


def put(path: str, content: bytes) -> None:
    with open(path, "r+b") as file:
        file.write(content)
        file.truncate()


class Forked(BaseException):
    """Carries a child out of its parent's loop, to where it can run tests."""

    def __init__(self, job: Job) -> None:
        self.job = job


class Job:
    """What a child is to run, and its line to the parent."""

    def __init__(self, trial: Trial, source: bytes, tests: Sequence[TestId], limits: Sequence[float]) -> None:
        self.trial, self.source, self.tests, self.limits = trial, source, tests, limits
        self.pipe = -1

    def tell(self, *message: str | float | None) -> None:
        packed = dumps(message)
        write(self.pipe, len(packed).to_bytes(2, "big") + packed)

    def ends_at(self, failure: Failure | None) -> bool:
        return failure is not None and (failure["kind"] == "assertion" or not self.trial.wants_assertion)

    def run(self, run_test: Callable[[int], Failure | None]) -> None:
        """`run_test` takes a position among the job's tests."""
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        for at, limit in enumerate(self.limits):
            self.tell("began")
            setitimer(signal.ITIMER_PROF, limit)
            failure = run_test(at)
            left, _ = setitimer(signal.ITIMER_PROF, 0)
            self.tell("ended", failure and failure["kind"], limit - left)
            if self.ends_at(failure):
                break
        self.tell("done")


class Outcome:
    """What a child told, and how it ended."""

    def __init__(self, told: bytes, status: int | None) -> None:
        self.began = 0
        self.ends: list[tuple[str | None, float]] = []
        self.words: set[str] = set()
        at = 0
        while at < len(told):
            size = int.from_bytes(told[at : at + 2], "big")
            word, *details = loads(told[at + 2 : at + 2 + size])
            at += 2 + size
            self.words.add(word)
            self.began += word == "began"
            if word == "ended":
                self.ends.append((details[0], details[1]))
        self.out_of_cpu = status is not None and os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGPROF
        self.hung = "done" not in self.words and (status is None or self.out_of_cpu)
        self.failed = [at for at, (kind, _) in enumerate(self.ends) if kind]
        self.passed = self.failed[0] if self.failed else len(self.ends)


def await_child(child: int, pipe: int, seconds: float) -> Outcome:
    deadline, told, is_open, pause = monotonic() + seconds, b"", True, 0.0002
    while monotonic() < deadline:
        if select([pipe] if is_open else [], [], [], CHILD_POLL_SECONDS if is_open else pause)[0]:
            chunk = os.read(pipe, 1 << 16)
            told, is_open = told + chunk, bool(chunk)
            continue
        # A process that a test forked may hold the pipe after the child has gone.
        ended, status = os.waitpid(child, os.WNOHANG)
        if ended:
            return Outcome(told, status)
        pause = min(pause * 2, CHILD_POLL_SECONDS)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return Outcome(told, None)


class Judge:
    """Each of its methods raises `Forked` in the children that it makes."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.cpu_seconds: dict[TestId, float] = {}
        # A tree of the orders in which tests are known to pass.
        self.passing: dict[TestId, Any] = {}
        gc.freeze()

    def fork(self, job: Job) -> Outcome:
        reading, job.pipe = os.pipe()
        child = os.fork()
        if not child:
            os.close(reading)
            recorder.stop()
            raise Forked(job)
        os.close(job.pipe)
        try:
            outcome = await_child(child, reading, job.trial.seconds)
        finally:
            os.close(reading)
        branch = self.passing
        for test in job.tests[: outcome.passed]:
            branch = branch.setdefault(test, {})
        return outcome

    def limit(self, test: TestId) -> float:
        return SLOWER * self.cpu_seconds.get(test, 0) + SLACK

    def with_mutant(self, trial: Trial) -> Outcome:
        """The file is changed too, for late imports and for subprocesses."""
        source = self.plan.sources[trial.file]
        job = Job(trial, trial.mutate(source), trial.tests, [self.limit(test) for test in trial.tests])
        put(trial.file, job.source)
        outcome = self.fork(job)
        put(trial.file, source)
        return outcome

    def without_mutant(self, trial: Trial, count: int) -> bool:
        """Whether the trial's first tests pass under a mutant that changes nothing."""
        tests = trial.tests[:count]
        outcome = self.fork(Job(trial, self.plan.sources[trial.file], tests, [trial.seconds] * len(tests)))
        self.cpu_seconds.update((test, seconds) for test, (_, seconds) in zip(tests, outcome.ends))
        return "done" in outcome.words and not outcome.failed

    def passes(self, trial: Trial, count: int) -> bool:
        branch: Any = self.passing
        for test in trial.tests[:count]:
            branch = branch.get(test)
            if branch is None:
                return self.without_mutant(trial, count)
        return True

    def within_limits(self, trial: Trial) -> Outcome | None:
        """Where a test ran out of time before its own time was known, that is measured and the trial repeated."""
        outcome = self.with_mutant(trial)
        for count in (outcome.began, len(trial.tests)):
            stuck = trial.tests[outcome.began - 1]
            if not outcome.out_of_cpu or stuck in self.cpu_seconds:
                break
            if not self.without_mutant(trial, count):
                return None
            if self.limit(stuck) > 1.5 * SLACK:
                outcome = self.with_mutant(trial)
        return outcome

    def decide(self, trial: Trial) -> None:
        outcome = self.within_limits(trial)
        if not outcome or "unfit" in outcome.words or not self.is_innocent(trial, outcome):
            return
        if outcome.failed:
            at = next((at for at in outcome.failed if outcome.ends[at][0] == "assertion"), outcome.failed[0])
            test = trial.tests[at]
            named = {"file": test.file[len(self.plan.request.root) + 1 :], "name": test.name}
            self.plan.report(trial, {"fate": "killed", "test": named, "kind": outcome.ends[at][0]})
        elif outcome.hung:
            self.plan.report(trial, {"fate": "timed_out"})
        elif "done" not in outcome.words:
            self.plan.report(
                trial, {"fate": "killed", "kind": "not_loaded" if "unloaded" in outcome.words else "crash"}
            )
        elif "reached" in outcome.words and not trial.is_partial:
            self.plan.report(trial, {"fate": "survived"})

    def is_innocent(self, trial: Trial, outcome: Outcome) -> bool:
        """Whether what went wrong goes right without the mutant."""
        survived = "done" in outcome.words and not outcome.failed
        return survived or self.passes(trial, max(outcome.began, 1))


def among(trial: Trial, collected: dict[TestId, Any]) -> Trial:
    """The trial with those of its tests that this runner has."""
    tests = [test for test in trial.tests if test in collected]
    return trial._replace(tests=tests, is_partial=len(tests) < len(trial.tests))


def leave() -> None:
    """Ends a forked process without the exit handlers, which are its parent's."""
    os._exit(0)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
