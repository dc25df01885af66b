// Follows mocha through its own class, whatever its reporter. In a parallel run, each worker reports its files.
"use strict";

const failures = require("./failures.cjs");
const launch = require("./launch.cjs");
const lines = require("./lines.cjs");

const { emit, fullName, guarded, request } = launch;

/** The line at which each test was defined. */
const places = new WeakMap();
let isRunning = false;

const nameOf = (runnable) => fullName(runnable.titlePath());

function notePlace(test) {
  const file = test.file ?? this.file;
  places.set(test, file && failures.lineIn(String(new Error().stack), file));
}

/** Its mutants are patched in, so a run that is meant to switch them has nothing to do here. */
function keepWanted(suite) {
  suite.tests = suite.tests.filter((test) => !request.trials && launch.wantsTest(test.file, nameOf(test)));
  suite.suites.forEach(keepWanted);
}

function followResults(runner, bails) {
  let hasFailed = false;
  const report = (test, outcome, failure) => {
    const line = places.get(test.retriedTest?.() ?? test);
    const flaky = outcome === "passed" && test.currentRetry() > 0;
    launch.emitTest({ file: test.file, name: nameOf(test), line, outcome, failure, flaky, duration: test.duration });
  };
  const fail = (runnable, error) => {
    hasFailed = true;
    if (runnable.type === "test") {
      report(runnable, "failed", failures.ofTest(error, runnable.file));
    } else {
      const failure = failures.ofTest(error, runnable.file);
      emit("load_error", { ...failure, message: `${runnable.title}: ${failure.message}` });
    }
  };
  runner.on(
    "pass",
    guarded((test) => report(test, "passed")),
  );
  runner.on(
    "pending",
    guarded((test) => report(test, "skipped")),
  );
  runner.on("fail", guarded(fail));
  // Ahead of the listener that ends the process under `--exit`.
  runner.prependOnceListener("end", () => {
    isRunning = false;
    emit("end", { stopped_early: bails && hasFailed });
  });
}

function followLines(runner) {
  const moveTo = (runnable) => {
    lines.shareFile(runnable.file ?? "");
    lines.moveTo(runnable.file, runnable.file && nameOf(runnable));
  };
  runner.on("test", guarded(moveTo));
  runner.on(
    "hook",
    guarded((hook) => hook.title.startsWith('"before all"') && moveTo(hook.parent)),
  );
  // A worker's process is ended for it.
  if (process.env.MOCHA_WORKER_ID) {
    runner.prependOnceListener("end", guarded(lines.finish));
  }
}

const isDelegating = (mocha) => mocha.options.parallel && !mocha.isWorker && mocha._runnerClass?.name !== "Runner";

function prepareRun(mocha) {
  if (isRunning || isDelegating(mocha) || !launch.claim("mocha")) {
    return false;
  }
  isRunning = true;
  emit("start", { runner: "mocha" });
  keepWanted(mocha.suite);
  if (request.stop_at_first_failure) {
    const bail = (suite) => [suite.bail(true), ...suite.suites.map(bail)];
    bail(mocha.suite);
  }
  return true;
}

function follow(Mocha) {
  launch.precede(Mocha.Suite.prototype, "addTest", notePlace);
  const { loadFilesAsync, run } = Mocha.prototype;
  Mocha.prototype.run = function (...args) {
    const isOurs = guarded(prepareRun)(this);
    const runner = run.apply(this, args);
    if (isOurs) {
      guarded(followResults)(runner, this.suite.bail());
      guarded(followLines)(runner);
    }
    return runner;
  };
  if (!loadFilesAsync) {
    return;
  }
  // A process that ends while its files load has run none of their tests.
  Mocha.prototype.loadFilesAsync = function (...args) {
    if (isRunning || isDelegating(this) || !launch.claim("mocha")) {
      return loadFilesAsync.apply(this, args);
    }
    emit("start", { runner: "mocha" });
    guarded(lines.start)();
    const loading = loadFilesAsync.apply(this, args);
    const failed = guarded((error) => emit("load_error", failures.ofLoading(error)));
    loading.catch(failed).then(() => emit("end"));
    return loading;
  };
}

module.exports = { follow };
