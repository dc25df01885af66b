// Follows vitest's main process. A reporter on the command line would replace the project's own,
// so it listens where vitest calls its reporters.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { setImmediate } = require("node:timers");
const { pathToFileURL } = require("node:url");

const failures = require("./failures.cjs");
const launch = require("./launch.cjs");
const { nameOf, tasksIn } = require("./vitest-tasks.cjs");

const { emit, precede, request } = launch;
const majorVersion = parseInt(JSON.parse(fs.readFileSync(path.join(launch.main, "../package.json"))).version, 10);

function outcomeOf(task) {
  const state = task.result?.state;
  if (state === "fail") {
    return "failed";
  }
  return state === "pass" && !task.fails ? "passed" : "skipped";
}

function reportTest(task, file) {
  const name = nameOf(task);
  const outcome = outcomeOf(task);
  const failure = outcome === "failed" ? failures.ofTest(task.result.errors?.[0], file) : undefined;
  const flaky = outcome === "passed" && task.result.retryCount > 0;
  if (outcome !== "skipped" || launch.wantsTest(file, name)) {
    launch.emitTest({
      file,
      name,
      line: task.location?.line,
      outcome,
      failure,
      flaky,
      duration: task.result?.duration,
    });
  }
}

function reportFile(file) {
  for (const task of tasksIn(file)) {
    const error = task.result?.errors?.[0];
    if (!task.tasks) {
      reportTest(task, file.filepath);
    } else if (error) {
      const describe = file.tasks.length > 0 ? failures.ofTest : failures.ofLoading;
      emit("load_error", describe(error, file.filepath));
    }
  }
}

function isFinished(file) {
  return ["pass", "fail", "skip", "todo"].includes(file.result?.state ?? file.mode);
}

function reportRun(vitest, run) {
  const files = vitest.state.getFiles();
  files.forEach(reportFile);
  if (!run.wantsPlaces) {
    files.flatMap(tasksIn).forEach((task) => delete task.location);
  }
  if (!vitest.config.dangerouslyIgnoreUnhandledErrors) {
    for (const error of vitest.state.getUnhandledErrors()) {
      emit("load_error", { ...failures.ofTest(error, error?.VITEST_TEST_PATH), kind: "crash" });
    }
  }
  const finished = new Set(files.filter(isFinished).map((file) => file.filepath));
  const failed = files.flatMap(tasksIn).filter((task) => !task.tasks && outcomeOf(task) === "failed");
  run.hasBailed = vitest.config.bail > 0 && failed.length >= vitest.config.bail;
  run.isComplete = run.files.every((file) => finished.has(file));
}

function measureFiles(vitest) {
  const { enabled, provider } = vitest.config.coverage;
  if (!enabled && (provider === "istanbul" || majorVersion >= 4)) {
    require("./lines.cjs").countStatements();
  }
}

function configure(vitest, run) {
  run.wantsPlaces = vitest.config.includeTaskLocation;
  for (const { config } of [vitest, ...vitest.projects]) {
    config.includeTaskLocation ||= !request.trials;
    if (request.trials) {
      config.bail = 0;
      config.coverage.enabled = false;
    } else if (request.stop_at_first_failure) {
      config.bail = 1;
    }
    if (config.browser?.enabled && request.lines.length > 0) {
      emit("unmeasured", { reason: "lines that run in a browser are not measured" });
    }
  }
  if (request.trials) {
    vitest.reporters = [];
  }
  if (request.coverage) {
    measureFiles(vitest);
  }
}

function followClass(Vitest) {
  const run = { files: [], isComplete: true, hasBailed: false, isReported: false };
  const fileOf = (specification) => specification.moduleId ?? specification[1];
  precede(Vitest.prototype, "start", function () {
    emit("start", { runner: "vitest" });
    process.on("exit", () => (run.isComplete || run.hasBailed) && emit("end", { stopped_early: run.hasBailed }));
    configure(this, run);
  });
  precede(Vitest.prototype, "runFiles", (specifications) => {
    const wanted = specifications.filter((it) => launch.wantsFile(fileOf(it)));
    specifications.splice(0, specifications.length, ...wanted);
    Object.assign(run, { files: wanted.map(fileOf), isComplete: false });
  });
  precede(Vitest.prototype, "report", function (name) {
    if (["onFinished", "onTestRunEnd"].includes(name) && !run.isReported && !request.trials) {
      run.isReported = true;
      reportRun(this, run);
    }
  });
  if (request.coverage) {
    precede(
      Vitest.prototype,
      "reportCoverage",
      (coverage) => coverage?.files && require("./lines.cjs").saveReport(coverage),
    );
  }
}

/** Vitest loads the same module, and then has its configuration to read, so this comes before its tests. */
function importClass() {
  const entry = path.join(launch.main, "../dist/node.js");
  const [, chunk] = /['"](\.\/chunks\/cli-api[^'"]+)['"]/.exec(fs.readFileSync(entry, "utf8"));
  const found = (exports) => followClass(Object.values(exports).find((it) => it?.name === "Vitest"));
  import(pathToFileURL(path.join(entry, "..", chunk)).href).then(launch.guarded(found), () => {});
}

/** Before version 3 no module exports the class. Its instance shows when it is handed to the logger, as `ctx`. */
function awaitInstance() {
  Object.defineProperty(Object.prototype, "ctx", {
    configurable: true,
    set(value) {
      Object.defineProperty(this, "ctx", { value, configurable: true, enumerable: true, writable: true });
      if (value?.constructor?.name === "Vitest") {
        delete Object.prototype.ctx;
        launch.guarded(followClass)(value.constructor);
      }
    },
  });
}

function follow() {
  const runsTests = !["bench", "init", "--version", "-v", "--help", "-h"].includes(process.argv[2]);
  if (!runsTests || !launch.claim("vitest")) {
    return;
  }
  process.env.AUTOSPEC_JS_RUNNER = "vitest";
  if (request.trials) {
    require("./trials.cjs").switchFilesIn();
  }
  if (majorVersion < 3) {
    awaitInstance();
  } else {
    setImmediate(launch.guarded(importClass));
  }
}

module.exports = { follow };
