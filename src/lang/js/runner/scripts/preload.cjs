// Loaded into every Node process of a command. Its syntax is old, so that any Node can read it.
"use strict";

// Deno and Bun read NODE_OPTIONS too, and Deno fails a program that touches what it was not allowed to.
const isNode = !process.versions.deno && !process.versions.bun;

if (isNode && parseInt(process.versions.node, 10) >= 16 && process.env.AUTOSPEC_JS) {
  require("./attach.cjs");
}
