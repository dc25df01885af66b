// Finds out what part this process has in a run of tests, and follows it.
// Little is loaded until a runner shows itself, since most processes are none.
"use strict";

const EventEmitter = require("node:events");
const Module = require("node:module");
const path = require("node:path");
const { isMainThread } = require("node:worker_threads");

const { guarded, isInsideRun, isNextToOwner, main, request } = require("./launch.cjs");

const JEST_WORKER = /\/jest-worker\/build\/(workers\/)?(process|thread)Child\.js$/;
const VITEST_WORKER = /\/(tinypool\/dist\/|vitest\/dist\/workers\/)/;
/** Programs that run none of the project's code, or only once a test file starts. Measuring would slow them. */
const TOOLS = /\/(npm|pnpm|yarn|\.yarn|corepack|typescript|eslint|prettier|c8|nyc|jest|jest-cli|vitest|@?playwright)\/.*$/;

/** Calls each hook with the exports of the first modules whose path matches, and puts what it returns in their place. */
function onModules(hooks) {
  const findPath = Module._findPath;
  const seen = new Set();
  // Unlike the functions that load a module, this one shows in no stack trace.
  Module._findPath = function (...args) {
    const file = findPath.apply(this, args);
    const hook = file && !seen.has(file) && hooks.find(([pattern]) => pattern.test(file))?.[1];
    if (hook) {
      seen.add(file);
      afterLoading(file, guarded(hook));
    }
    return file;
  };
}

function afterLoading(file, hook) {
  const load = Module.prototype.load;
  let isPending = true;
  Module.prototype.load = function loadAndHook(name) {
    if (name !== file || !isPending) {
      return load.call(this, name);
    }
    isPending = false;
    if (Module.prototype.load === loadAndHook) {
      Module.prototype.load = load;
    }
    load.call(this, name);
    this.exports = hook(this.exports) ?? this.exports;
  };
}

/** Node's test runner has no hook for a preload, but its stream of results is made like any other emitter. */
function onTestsStream(follow) {
  const init = EventEmitter.init;
  EventEmitter.init = function (...args) {
    init.apply(this, args);
    if (this.constructor?.name === "TestsStream") {
      follow(this);
    }
  };
}

/** The wrapper took itself off PATH, but the scripts of npm have to pass through it too. */
function restoreWrapper() {
  const wrapper = path.join(__dirname, "bin");
  if (process.env.PATH && !process.env.PATH.split(path.delimiter).includes(wrapper)) {
    process.env.PATH = wrapper + path.delimiter + process.env.PATH;
  }
}

const jest = () => require("./jest.cjs");
const JEST_RUNTIME = [/\/jest-runtime\/build\/index\.js$/, (exports) => jest().followRuntime(exports)];

function awaitRunner() {
  restoreWrapper();
  if (main.endsWith("/vitest/vitest.mjs")) {
    require("./vitest.cjs").follow();
    return;
  }
  if (/\/(@playwright\/test|playwright)\/cli\.js$/.test(main)) {
    require("./playwright.cjs").follow();
    return;
  }
  onModules([
    [/\/jest-config\/build\/index\.js$/, (exports) => jest().followConfig(exports)],
    [/\/@jest\/test-result\/build\/index\.js$/, (exports) => jest().followResults(exports)],
    [/\/@jest\/test-sequencer\/build\/index\.js$/, (exports) => jest().followSequencer(exports)],
    [/\/jest-runner\/build\/index\.js$/, (exports) => jest().followRunner(exports)],
    JEST_RUNTIME,
    [/\/mocha\/lib\/mocha\.c?js$/, (exports) => require("./mocha.cjs").follow(exports)],
  ]);
  onTestsStream(guarded((stream) => require("./node-test.cjs").follow(stream)));
  if (process.env.NODE_TEST_CONTEXT) {
    require("./node-test.cjs").startFile();
  }
}

function isTool() {
  // Node's own runner only starts a process for each file, unless it is told not to.
  if (process.execArgv.includes("--test")) {
    return !/test-isolation[= ]none/.test(process.execArgv.join(" "));
  }
  const isInProject = main.startsWith(`${request.root}/`) && !/\/(node_modules|\.yarn)\//.test(main);
  return !isInProject && TOOLS.test(main.replace(/^.*\/node_modules\//, "/"));
}

function attach() {
  if (request.trials) {
    require("./trials.cjs").installSwitch(globalThis);
  }
  // A thread's `argv` does not always name its script.
  const isVitestThread = !isMainThread && process.env.AUTOSPEC_JS_RUNNER === "vitest";
  if (isNextToOwner && JEST_WORKER.test(main)) {
    onModules([JEST_RUNTIME]);
  } else if (isNextToOwner && (isVitestThread || VITEST_WORKER.test(main))) {
    require("./vitest-worker.cjs").follow();
  } else {
    if (!isInsideRun && isMainThread) {
      awaitRunner();
    }
    if ((request.coverage || request.lines.length > 0) && !isTool()) {
      require("./lines.cjs").measureProcess();
    }
  }
}

if (request) {
  guarded(attach)();
}
