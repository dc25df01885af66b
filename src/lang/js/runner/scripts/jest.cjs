// Follows jest through its own modules. The project's configuration stays as it is, and so do jest's caches.
"use strict";

const failures = require("./failures.cjs");
const launch = require("./launch.cjs");
const lines = require("./lines.cjs");

const { emit, fullName, guarded, request } = launch;
const OUTCOMES = { passed: "passed", failed: "failed" };

/** The run that this process reports, once jest has read its configuration. */
let run;
const trials = request.trials && require("./trials.cjs");

/** Some exports are getters that cannot be redefined. */
const withExport = (exports, name, value) => new Proxy({}, { get: (_, key) => (key === name ? value : exports[key]) });

function endRun() {
  const totals = run.totals;
  const isComplete = run.filesDone >= (totals?.numTotalTestSuites ?? run.filesStarted);
  const hasBailed = run.bail > 0 && totals?.numFailedTests >= run.bail;
  if (request.coverage && totals?.coverageMap) {
    lines.saveReport(totals.coverageMap);
  }
  if (isComplete || hasBailed) {
    emit("end", { stopped_early: !isComplete });
  }
}

function startRun({ globalConfig, configs }) {
  const changes = {};
  if (request.coverage && !globalConfig.collectCoverage) {
    // The project's thresholds did not apply to this command before, so they must not now.
    Object.assign(changes, { collectCoverage: true, coverageReporters: [], coverageThreshold: undefined });
    changes.collectCoverageFrom = [];
  }
  if (request.stop_at_first_failure) {
    changes.bail = 1;
  }
  if (trials) {
    Object.assign(changes, { collectCoverage: false, reporters: [], bail: 0 });
    trials.switchFilesIn();
  }
  const wantsPlaces = configs.some((config) => config.testLocationInResults);
  run = { filesStarted: 0, filesDone: 0, bail: changes.bail ?? globalConfig.bail, wantsPlaces };
  emit("start", { runner: "jest" });
  process.on("exit", guarded(endRun));
  return Object.freeze({ ...globalConfig, ...changes });
}

function followConfig(exports) {
  const readConfigs = async (argv, ...rest) => {
    const read = await exports.readConfigs(argv, ...rest);
    // Other tools read the configuration too.
    const runsTests = Object.keys(require.cache).some((file) => file.includes("/@jest/core/"));
    const isOurs = !run && runsTests && !argv.showConfig && !argv.clearCache && launch.claim("jest");
    return isOurs ? { ...read, globalConfig: guarded(startRun)(read) ?? read.globalConfig } : read;
  };
  return withExport(exports, "readConfigs", readConfigs);
}

const nameOf = (test) => fullName([...test.ancestorTitles, test.title]);

function reportFile(result) {
  const file = result.testFilePath;
  if (result.testExecError) {
    const describe = result.testResults.length > 0 ? failures.ofTest : failures.ofLoading;
    const error = result.testExecError;
    emit("load_error", describe(error.message ? error : String(error.stack), file));
  }
  for (const test of result.testResults) {
    const name = nameOf(test);
    const outcome = test.failing && test.status === "passed" ? "skipped" : (OUTCOMES[test.status] ?? "skipped");
    const failure = outcome === "failed" ? failures.ofTest(test.failureMessages[0], file) : undefined;
    const flaky = outcome === "passed" && test.invocations > 1;
    if (outcome !== "skipped" || launch.wantsTest(file, name)) {
      launch.emitTest({ file, name, line: test.location?.line, outcome, failure, flaky, duration: test.duration });
    }
    if (!run.wantsPlaces) {
      test.location = null;
    }
  }
}

function followResults(exports) {
  const report = guarded((totals, result) => {
    run.totals = totals;
    run.filesDone += 1;
    reportFile(result);
  });
  return withExport(exports, "addResult", (totals, result) => {
    if (run) {
      report(totals, result);
    }
    return exports.addResult(totals, result);
  });
}

/** Every run's files pass through the sequencer, which a project's own extends. */
function followSequencer({ default: Sequencer }) {
  const sort = Sequencer.prototype.sort;
  Sequencer.prototype.sort = function (tests) {
    return sort.call(this, run ? tests.filter((test) => launch.wantsFile(test.path)) : tests);
  };
}

/** Runs one file in this process, and gives its first failures. */
async function runPass(runner, runTests, test, watcher) {
  const alone = new runner.constructor(runner._globalConfig, runner._context);
  const found = [];
  alone.on("test-file-failure", ([, error]) => found.push({ failure: failures.ofLoading(error, test.path) }));
  alone.on("test-file-success", ([, result]) => {
    for (const failed of result.testResults.filter((it) => it.status === "failed")) {
      found.push({ name: nameOf(failed), failure: failures.ofTest(failed.failureMessages[0], test.path) });
    }
    if (result.testExecError) {
      found.push({ failure: failures.ofTest(result.testExecError, test.path) });
    }
  });
  await runTests.call(alone, [test], watcher, { serial: true });
  return found;
}

function followRunner(exports) {
  const Runner = exports.default ?? exports;
  const runTests = Runner.prototype.runTests;
  launch.precede(Runner.prototype, "runTests", (tests) => {
    if (run) {
      run.filesStarted += tests.length;
    }
  });
  // Before version 28 it takes callbacks in place of events.
  if (trials && runTests.length === 3) {
    Runner.prototype.runTests = async function (tests, watcher) {
      for (const test of tests) {
        const passes = trials.passesOf(launch.realPath(test.path));
        let step = passes.next();
        while (!step.done) {
          step = passes.next(await runPass(this, runTests, test, watcher));
        }
      }
    };
  }
}

function pathOf(block) {
  return block.parent ? [...pathOf(block.parent), block.name] : [];
}

const hasConcurrent = (block) => block.children.some((it) => it.concurrent || (it.children && hasConcurrent(it)));

/** A handler for the events of jest-circus in one file. */
function circusHandler(file) {
  let isConcurrent = false;
  const moveTo = (block) => lines.moveTo(file, isConcurrent ? "" : fullName(pathOf(block)));
  const handlers = {
    setup(_, state) {
      state.includeTestLocationInResult = !trials;
    },
    run_start(_, state) {
      isConcurrent = hasConcurrent(state.rootDescribeBlock);
    },
    hook_start({ hook }) {
      if (hook.type === "beforeAll") {
        moveTo(hook.parent);
      }
    },
    test_start({ test }) {
      const name = fullName(pathOf(test));
      if (trials ? trials.runsTest(name) : launch.wantsTest(file, name)) {
        moveTo(test);
      } else {
        test.mode = "skip";
      }
    },
    test_done({ test }) {
      const error = test.errors[0];
      if (trials && error && !test.failing) {
        trials.noteFailure(failures.ofTest(Array.isArray(error) ? (error[0] ?? error[1]) : error, file));
      }
    },
  };
  return guarded((event, state) => handlers[event.name]?.(event, state));
}

function followFile(environment, file) {
  const handle = circusHandler(file);
  const own = environment.handleTestEvent;
  environment.handleTestEvent = function (event, state) {
    handle(event, state);
    return own?.call(this, event, state);
  };
  if (trials) {
    trials.installSwitch(environment.global);
  }
  if (request.lines.length > 0) {
    lines.shareFile(file);
    lines.shareFile(file, environment.global.process.env);
    lines.start();
    launch.precede(environment, "teardown", lines.finish);
  }
}

function followRuntime(exports) {
  if (request.lines.length > 0) {
    lines.prepare();
    require("./scripts.cjs").watchCompiling();
  }
  const Runtime = new Proxy(exports.default ?? exports, {
    construct(target, args, newTarget) {
      const file = args.find((it) => typeof it === "string");
      if (file && (run || launch.isInsideRun)) {
        guarded(followFile)(args[1], file);
      }
      return Reflect.construct(target, args, newTarget);
    },
  });
  return exports.default ? withExport(exports, "default", Runtime) : Runtime;
}

module.exports = { followConfig, followResults, followRunner, followRuntime, followSequencer };
