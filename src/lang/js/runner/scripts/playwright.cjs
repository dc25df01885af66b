// A reporter for Playwright, which takes one more from the environment and keeps the project's own.
"use strict";

const failures = require("./failures.cjs");
const launch = require("./launch.cjs");

const { emit, guarded, request } = launch;

/** The same test runs once in each project, so a project's name is part of its own. */
function nameOf(test) {
  const [, project, , ...titles] = test.titlePath();
  return launch.fullName(project ? [`[${project}]`, ...titles] : titles);
}

/** A test may be defined in a helper, so its file is the one that Playwright loaded. */
function fileOf(test) {
  let suite = test.parent;
  while (suite && suite.type !== "file") {
    suite = suite.parent;
  }
  return (suite ?? test).location.file;
}

function reportTest(test) {
  const file = fileOf(test);
  const last = test.results.at(-1);
  const hasFailed = test.outcome() === "unexpected";
  const error = last?.errors[0] ?? "it was expected to fail, and passed";
  launch.emitTest({
    file,
    name: nameOf(test),
    line: test.location.file === file ? test.location.line : undefined,
    outcome: hasFailed ? "failed" : last?.status === "passed" ? "passed" : "skipped",
    failure: hasFailed ? failures.ofTest(error, file) : undefined,
    flaky: test.outcome() === "flaky",
    duration: last?.duration,
  });
}

function reportRun({ config, suite, errors }, result) {
  const tests = suite?.allTests() ?? [];
  tests.forEach(reportTest);
  const hasBailed = config?.maxFailures > 0 && tests.filter((it) => !it.ok()).length >= config.maxFailures;
  for (const error of hasBailed ? [] : errors) {
    emit("load_error", failures.ofLoading(error, error.location?.file));
  }
  if (hasBailed || ["passed", "failed"].includes(result.status)) {
    emit("end", { stopped_early: hasBailed });
  }
}

class Reporter {
  run = { errors: [] };

  constructor() {
    delete process.env.PW_TEST_REPORTER;
    emit("start", { runner: "playwright" });
    if (request.lines.some((file) => /\.([cm]?[jt]sx?|vue|svelte)$/i.test(file))) {
      emit("unmeasured", { reason: "lines are not measured under Playwright" });
    }
  }

  /** Where no other reporter prints, Playwright adds one. */
  printsToStdio() {
    return false;
  }

  onBegin(config, suite) {
    Object.assign(this.run, { config, suite });
  }

  onError(error) {
    this.run.errors.push(error);
  }

  onEnd(result) {
    guarded(reportRun)(this.run, result);
  }

  static follow() {
    const runsTests = process.argv[2] === "test" && !process.argv.includes("--list");
    if (runsTests && !process.env.PW_TEST_REPORTER && launch.claim("playwright")) {
      process.env.PW_TEST_REPORTER = require.resolve("./playwright.cjs");
    }
  }
}

module.exports = Reporter;
