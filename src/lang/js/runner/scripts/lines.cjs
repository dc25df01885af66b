// Records which code ran during which test, from V8's own counters. It changes none of the code.
//
// Reading the counters resets them. Each reading is a "take", and belongs to the scopes that were current
// since the one before: a test, a suite or a file, or none while files load.
"use strict";

const { readFileSync, readdirSync } = require("node:fs");
const path = require("node:path");

const { guarded, isInsideRun, journal, request } = require("./launch.cjs");
const scripts = require("./scripts.cjs");

const { bigint: clock } = process.hrtime;
const now = () => Number(clock()) / 1e6;

/** Takes may cost this much, and this share of the time on top. Past that, tests share a take. */
const FREE_MS = 150;
const SHARE = 0.15;

const isWanted = request.lines.length > 0 || Boolean(request.coverage);
const write = journal("takes");
const born = now();
let spent = 0;
let session;
let isPrepared = false;
let isRunning = false;
/** The user's own coverage reads the counters, so we must not reset them. */
let isShared = false;
let current = null;
let scopes = new Set([null]);
let takes = [];

function ask(method, parameters) {
  let answer;
  session.post(method, parameters, (error, result) => {
    answer = { error, result };
  });
  if (answer.error) {
    throw answer.error;
  }
  return answer.result;
}

function keep(result) {
  const ran = result.filter((script) => scripts.isWanted(script.url));
  const rangesOf = (script) => script.functions.flatMap((it) => it.ranges);
  const compact = (range) => [range.startOffset, range.endOffset, range.count > 0];
  if (ran.length > 0) {
    const compacted = ran.map((it) => ({ id: it.scriptId, url: it.url, ranges: rangesOf(it).map(compact) }));
    takes.push({ scopes: [...scopes], scripts: compacted });
  }
  scopes = new Set([current]);
}

function save() {
  const describe = scripts.describer(ask, write);
  for (const take of takes) {
    const ran = take.scripts.map((script) => ({ id: describe(script), ranges: script.ranges }));
    write({ record: "take", scopes: take.scopes, scripts: ran.filter((it) => it.id !== undefined) });
  }
  takes = [];
}

/** Reads along when the V8 coverage of jest or vitest takes the counters. */
function watchOtherSessions(Session) {
  const post = Session.prototype.post;
  const readAlong = guarded((result) => {
    keep(result);
    save();
  });
  Session.prototype.post = function (method, ...rest) {
    if (this !== session && method === "Profiler.startPreciseCoverage") {
      isShared = true;
    }
    if (this !== session && method === "Profiler.takePreciseCoverage" && typeof rest.at(-1) === "function") {
      const callback = rest.pop();
      rest.push((error, answer) => {
        readAlong(answer?.result ?? []);
        callback(error, answer);
      });
    }
    return post.call(this, method, ...rest);
  };
}

/** Under c8, Node takes the counters for us, into a file that c8 adds to its others. */
function takeThroughNode(folder) {
  const { threadId } = require("node:worker_threads");
  const isOurs = (name) => name.startsWith(`coverage-${process.pid}-`) && name.endsWith(`-${threadId}.json`);
  require("node:v8").takeCoverage();
  const newest = readdirSync(folder).filter(isOurs).sort().pop();
  return JSON.parse(readFileSync(path.join(folder, newest), "utf8")).result;
}

const nodeFolder = process.env.NODE_V8_COVERAGE && path.resolve(process.env.NODE_V8_COVERAGE);

/** Comes before the runner can start coverage of its own. */
function prepare() {
  if (isWanted && !isPrepared) {
    isPrepared = true;
    const { Session } = require("node:inspector");
    session = new Session();
    session.connect();
    watchOtherSessions(Session);
  }
}

/** Comes before the project's code is compiled. */
function start() {
  prepare();
  if (isWanted && !isRunning) {
    isRunning = true;
    if (!isShared && !nodeFolder) {
      ask("Profiler.enable");
      ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
    }
  }
}

/** From now on, code runs for the tests of `file` at or below `name`: for all without a name, for none without a file. */
function moveTo(file, name = "") {
  if (!isRunning || (current?.file === file && (current?.name ?? "") === name)) {
    return;
  }
  current = file ? { file, name } : null;
  const began = now();
  if (!isShared && !nodeFolder && request.lines.length > 0 && spent < FREE_MS + SHARE * (began - born)) {
    keep(ask("Profiler.takePreciseCoverage").result);
    spent += now() - began;
  }
  scopes.add(current);
}

/** The processes that tests start from now on run for all the tests of this file. */
function shareFile(file, env = process.env) {
  if (isWanted) {
    env.AUTOSPEC_JS_FILE = file;
  }
}

/** Saves what ran. Counting keeps every function alive, so it stops until the next start. */
function finish() {
  if (!isRunning) {
    return;
  }
  isRunning = false;
  current = null;
  if (nodeFolder && !isShared) {
    keep(takeThroughNode(nodeFolder));
  } else if (!isShared) {
    keep(ask("Profiler.takePreciseCoverage").result);
    ask("Profiler.stopPreciseCoverage");
  }
  save();
  write({ record: "end" });
}

function measureProcess() {
  if (isInsideRun && process.env.AUTOSPEC_JS_FILE) {
    current = { file: process.env.AUTOSPEC_JS_FILE, name: "" };
    scopes = new Set([current]);
  }
  start();
  process.on("exit", guarded(finish));
}

/** Saves the line coverage in a map of Istanbul's, which the runner's own coverage made. */
function saveReport(coverageMap) {
  for (const file of coverageMap.files()) {
    const counts = Object.entries(coverageMap.fileCoverageFor(file).getLineCoverage());
    write({ record: "report", file, lines: counts.map(([line, count]) => [Number(line), count > 0]) });
  }
}

/** Whole files are to be counted by statements, as the runner's own coverage would. */
function countStatements() {
  write({ record: "count_statements" });
}

module.exports = { countStatements, finish, isWanted, measureProcess, moveTo, prepare, saveReport, shareFile, start };
