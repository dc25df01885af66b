// Turns an error into a failure: its kind, its place in the test, and its message without the backtrace.
"use strict";

const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { inspect } = require("node:util");

const { realPath, request } = require("./launch.cjs");

const MAX_MESSAGE = 2000;
// eslint-disable-next-line no-control-regex
const COLOUR = /\u001b\[[0-9;]*m/g;
const FRAME = /^\s+at (?:async )?(?:.*? \()??((?:file:\/\/)?[^\s(][^\n]*?)(?:\?[^:]*)?:(\d+):\d+\)?(?: \{)?$/;
const NAMED_FRAME = /^\s+at .*? \((.*?)(?:\?[^:]*)?:(\d+):\d+\)(?: \{)?$/;
const TEST_CODE = /(^|\/)(tests?|specs?|__tests__|test-?(utils|helpers))(\/|\.[cm]?[jt]sx?$)|[._-](test|spec)\.\w+$/i;
const NOT_FOUND =
  /^[^\n]*(Cannot find (module|package)|does not provide an export|Failed to (load url|resolve import))/;
const NO_SUCH_NAME = /^(TypeError: .* is not a (function|constructor)|ReferenceError: .* is not defined)/;
const ENGINE_ERROR = /^(TypeError|RangeError|ReferenceError|SyntaxError)\b/;
const TIMEOUT = /^[^\n]*(Exceeded timeout of|(Test|Hook|test) timed out|Timeout of \d+ms exceeded)/;
const ASSERTION = /^(\w*AssertionError|(Error: )?(expect[.(]|Snapshot ))/;

/** The frames of a stack trace that lie in the project, innermost first. */
function projectFrames(stack) {
  const frames = [];
  for (const text of stack.split("\n")) {
    const [, place, line] = NAMED_FRAME.exec(text) ?? FRAME.exec(text) ?? [];
    if (place && !/^node:|^internal\/|node_modules\/|[<>]/.test(place)) {
      const file = place.startsWith("file://") ? fileURLToPath(place) : path.resolve(place);
      if (file.startsWith(`${request.root}/`) && !file.startsWith(__dirname)) {
        frames.push({ file, line: Number(line) });
      }
    }
  }
  return frames;
}

/** The line of `file` from which the calls in this stack trace were made. */
function lineIn(stack, file) {
  const real = realPath(file);
  return projectFrames(stack).find((frame) => frame.file === real)?.line;
}

/** `error` is anything that was thrown, or a runner's text for it. */
function read(error) {
  if (typeof error?.message !== "string" && typeof error?.stack !== "string") {
    const text = (typeof error === "string" ? error : inspect(error)).replace(COLOUR, "");
    return { message: text.split(/\n\s+at .*(?::\d+\)?|<anonymous>\)?)$/m)[0].trim(), stack: text };
  }
  const stack = String(error.stack ?? "").replace(COLOUR, "");
  const message = String(error.message ?? "").replace(COLOUR, "");
  return { message: (error.name ? `${error.name}: ${message}` : message).trim() || read(stack).message, stack };
}

function kindOf(message, origin, testFile) {
  if (NOT_FOUND.test(message)) {
    return "not_loaded";
  }
  if (!origin) {
    return ASSERTION.test(message) ? "assertion" : "crash";
  }
  const isInTest = origin.file === testFile || TEST_CODE.test(path.relative(request.root, origin.file));
  if (isInTest && NO_SUCH_NAME.test(message)) {
    return "not_loaded";
  }
  return isInTest && !ENGINE_ERROR.test(message) && !TIMEOUT.test(message) ? "assertion" : "crash";
}

function shorten(message) {
  // A cut through a surrogate pair would not be valid JSON text.
  const characters = [...message.slice(0, 2 * MAX_MESSAGE)].slice(0, MAX_MESSAGE);
  return characters.map((it) => (/^[\ud800-\udfff]$/.test(it) ? "\ufffd" : it)).join("");
}

/** The failure of a test, or of a hook, in that file. */
function ofTest(error, testFile) {
  const { message, stack } = read(error);
  const frames = projectFrames(stack);
  const real = testFile && realPath(testFile);
  const line = frames.find((frame) => frame.file === real)?.line;
  return { kind: kindOf(message, frames[0], real), file: testFile, line, message: shorten(message) };
}

/** The failure of a file that did not load, at the place that is to blame where that is known. */
function ofLoading(error, testFile) {
  const { message, stack } = read(error);
  // Node heads the trace of a syntax error with its place.
  const [, file, line] = /^(?:file:\/\/)?(\/.*):(\d+)\n/.exec(stack) ?? [];
  const head = file && projectFrames(`  at ${file}:${line}:1`)[0];
  const place = head || (projectFrames(stack)[0] ?? { file: testFile });
  return { kind: "not_loaded", ...place, message: shorten(message) };
}

module.exports = { lineIn, ofLoading, ofTest };
