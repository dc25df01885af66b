#!/usr/bin/env node
// Starts the native program, which npm installed as the one optional dependency that fits this machine.
"use strict";

const { spawn } = require("node:child_process");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

function fail(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(2);
}

function nativeProgram() {
  const name = `autospec-verify-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/autospec-verify`);
  } catch {
    return fail(`${name} is not installed. It exists for Linux and macOS on x64 and arm64; install without --omit=optional.`);
  }
}

// The program's messages name the command that started it.
const argv0 = process.env.npm_command === "exec" ? "npx autospec-verify" : "autospec-verify";
const child = spawn(nativeProgram(), process.argv.slice(2), { argv0, stdio: "inherit" });
for (const signal of SIGNALS) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`autospec-verify could not start: ${error.message}`));
child.on("exit", (code, signal) => process.exit(code ?? 128 + require("node:os").constants.signals[signal]));
