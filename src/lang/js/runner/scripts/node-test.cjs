// Follows Node's own runner in the process of each test file, where its results are whole whatever the reporter.
"use strict";

const { findSourceMap } = require("node:module");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

const failures = require("./failures.cjs");
const launch = require("./launch.cjs");
const lines = require("./lines.cjs");

const { emit, fullName, guarded, main } = launch;

const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(" ");
/** Under `--test-isolation=none`, one process runs every file. */
const runsAllFiles = process.execArgv.includes("--test");
/** What this process has seen, once it is known to run tests. */
let run;

function endRun(exitCode) {
  if (exitCode !== 0 && !run.hasFailed && (run.uncaught || run.isOver || run.queued === 0)) {
    const error = run.uncaught ?? `the file ended with exit code ${exitCode}`;
    emit("load_error", (run.reported > 0 ? failures.ofTest : failures.ofLoading)(error, main));
    emit("end");
  } else if (run.isOver || run.reported >= run.queued) {
    emit("end");
  }
}

function startRun() {
  if (!run && launch.claim("node --test")) {
    run = { queued: 0, reported: 0, isOver: false, hasFailed: false, uncaught: undefined };
    emit("start", { runner: "node --test" });
    lines.shareFile(runsAllFiles ? "" : main);
    process.on("uncaughtExceptionMonitor", (error) => (run.uncaught ??= error));
    process.on("exit", guarded(endRun));
  }
}

/** For a process that the runner started for one file, which may fail before it defines a test. */
function startFile() {
  // Its mutants are patched in, so a run that is meant to switch them has nothing to do here.
  if (!launch.wantsFile(main) || launch.request.trials) {
    process.exit(0);
  }
  startRun();
}

function definingFile(test) {
  return test.file?.startsWith("file://") ? fileURLToPath(test.file) : test.file;
}

const fileOf = (test) => (runsAllFiles ? definingFile(test) : main);

/** Node gives the place in compiled code, unless a flag turned source maps on. */
function lineOf(test) {
  if (definingFile(test) !== fileOf(test)) {
    return undefined;
  }
  const map = flags.includes("--enable-source-maps") ? undefined : findSourceMap(test.file);
  const original = map?.findEntry(test.line - 1, test.column - 1)?.originalLine;
  return original === undefined ? test.line : original + 1;
}

/** The process that starts one for each file has a test of its own for each. */
const standsForFile = (test) => test.nesting === 0 && path.resolve(test.name) === (definingFile(test) ?? test.name);

function reportTest(test, titles, holdsTests) {
  const error = test.details?.error;
  const isExcused = [test.skip, test.todo, test.expectFailure].some((it) => it !== undefined && it !== false);
  const failsByItself = error && !isExcused && error.failureType !== "subtestsFailed";
  if ((holdsTests || test.details?.type === "suite") && !failsByItself) {
    return;
  }
  run.hasFailed ||= failsByItself;
  const file = fileOf(test);
  const outcome = failsByItself ? "failed" : isExcused ? "skipped" : "passed";
  const failure = failsByItself ? failures.ofTest(error.cause ?? error, file) : undefined;
  const duration = test.details?.duration_ms;
  launch.emitTest({ file, name: fullName(titles), line: lineOf(test), outcome, failure, duration });
}

/** These events come in the order of the source, also from tests that run at once. */
function followResults(on) {
  const open = [];
  on("enqueue", () => (run.queued += 1));
  on("plan", (plan) => (run.isOver ||= plan.nesting === 0));
  on("start", (test) => {
    open.length = test.nesting;
    open.forEach((parent) => (parent.holdsTests = true));
    open.push({ name: test.name, holdsTests: false });
  });
  const end = (test) => {
    run.reported += 1;
    const titles = [...open.slice(0, test.nesting).map((it) => it.name), test.name];
    reportTest(test, titles, open[test.nesting]?.holdsTests);
  };
  on("pass", end);
  on("fail", end);
}

function followLines(on) {
  const running = [];
  let isConcurrent = false;
  // A test may start before the rest of its file has run.
  let isLoading = true;
  const move = (test) => lines.moveTo(fileOf(test), isConcurrent || isLoading ? "" : fullName(running));
  on("dequeue", (test) => {
    isConcurrent ||= running.length > test.nesting;
    running.splice(test.nesting, running.length, test.name);
    move(test);
    if (isLoading) {
      const loaded = () => {
        isLoading = false;
        move(test);
      };
      Promise.resolve().then(guarded(loaded));
    }
  });
  const end = (test) => {
    running.length = Math.min(running.length, test.nesting);
    move(test);
  };
  on("pass", end);
  on("fail", end);
}

function follow(stream) {
  if (runsAllFiles) {
    // So that a run without any file is known to have run no test.
    emit("start", { runner: "node --test" });
    emit("end");
  }
  let isOurs;
  const decide = (test) => {
    if (!standsForFile(test)) {
      startRun();
    }
    isOurs = Boolean(run) && !standsForFile(test);
  };
  stream.once("test:enqueue", guarded(decide));
  const on = (event, listener) =>
    stream.on(
      `test:${event}`,
      guarded((data) => isOurs && listener(data)),
    );
  followResults(on);
  if (lines.isWanted) {
    followLines(on);
  }
}

module.exports = { follow, startFile };
