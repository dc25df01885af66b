import type { Stretch } from "./types";

export interface PatchLine {
  kind: "hunk" | "added" | "removed" | "same";
  text: string;
  before?: number;
  after?: number;
}

/** Numbers the lines of unified-diff hunks. */
export function parsePatch(patch: string): PatchLine[] {
  const lines: PatchLine[] = [];
  let [before, after] = [0, 0];
  for (const line of patch.split("\n")) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const text = line.slice(1);
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[2])];
      lines.push({ kind: "hunk", text: line });
    } else if (line.startsWith("+")) lines.push({ kind: "added", text, after: after++ });
    else if (line.startsWith("-")) lines.push({ kind: "removed", text, before: before++ });
    else if (line.startsWith(" ")) lines.push({ kind: "same", text, before: before++, after: after++ });
  }
  return lines;
}

/** How many lines start with the sign. It parses nothing, so a closed file costs little. */
export const countSigned = (patch: string, sign: "+" | "-") => patch.split(`\n${sign}`).length - 1;

export const countLines = (stretches: Stretch[] = []) =>
  stretches.reduce((sum, [first, last]) => sum + last - first + 1, 0);

export const holds = (stretches: Stretch[] = [], line: number) =>
  stretches.some(([first, last]) => first <= line && line <= last);
