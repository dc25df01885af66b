// Vitest's tree of tasks: a file holds suites and tests.
"use strict";

const { fullName } = require("./launch.cjs");

function titlesOf(task) {
  // Before version 2 a file's tests lie in a suite without a name.
  const isTop = !task || "filepath" in task || (!task.suite && !task.name);
  return isTop ? [] : [...titlesOf(task.suite), task.name];
}

const nameOf = (task) => fullName(titlesOf(task));

/** The task, and all below it. */
const tasksIn = (task) => [task, ...(task.tasks ?? []).flatMap(tasksIn)];

module.exports = { nameOf, tasksIn };
