import { Highlights, Place, placeOf } from "../evidence/findings";
import { countLines } from "../evidence/patch";
import { seek, type Sought } from "../evidence/sought";
import type { Finding, Highlight } from "../evidence/types";
import { count } from "../lib/format";
import { Part } from "./part";
import { OTHER_FILES, type Run, type Task } from "./run";

/** Of each kind that can be many. The tasks below have them all. */
const MOST = 10;

export function LookHere({ run }: { run: Run }) {
  if (!run.details) return null;
  const items = [...failures(run), ...run.verdict.look_here, ...missedLines(run), ...approvals(run)];
  const isPass = run.verdict.summary.passed > 0;
  if (items.length === 0 && !isPass) return null;
  return (
    <Part title="Look here" note={items.length === 0 && nothingFound(run)}>
      <Highlights items={items} lead={(item) => <Lead run={run} item={item} />} />
    </Part>
  );
}

function nothingFound(run: Run): string {
  const minor = run.tasks.filter((task) => task.result === "pass_with_issues").length;
  return minor > 0
    ? `Nothing failed. The checks of ${count(minor, "task")} below have minor issues.`
    : "The checks found nothing to point out.";
}

function failures(run: Run): Highlight[] {
  const isCritical = (finding: Finding) => finding.severity === "critical";
  const ofRun = run.verdict.checks.flatMap((check) =>
    (check.findings ?? [])
      .filter(isCritical)
      .map((it) => ({ ...it, message: `${check.name}: ${it.message}` })),
  );
  const ofTasks = run.tasks.flatMap(({ spec, id, findings }) =>
    findings
      .filter(isCritical)
      .slice(0, 3)
      .map((finding) => ({ ...finding, spec, task: id })),
  );
  return [...ofRun.slice(0, MOST), ...ofTasks.slice(0, MOST)];
}

function missedLines(run: Run): Highlight[] {
  const files = Object.entries(run.lines).map(([file, lines]) => ({
    file,
    line: lines?.missed[0]?.[0],
    missed: countLines(lines?.missed),
  }));
  const worst = files.filter(({ missed }) => missed > 0).sort((a, b) => b.missed - a.missed);
  return worst.slice(0, MOST / 2).map(({ file, line, missed }) => ({
    file,
    line,
    rule: "uncovered_lines",
    severity: "minor",
    message: `${count(missed, "changed line")} of this file did not run in any test`,
  }));
}

function approvals(run: Run): Highlight[] {
  return run.verdict.approvals.map(({ spec, task, by }) => ({
    spec,
    task,
    rule: "approval",
    severity: "minor",
    message: `the change records an approval${by ? ` by ${by}` : ""}, which anyone who can edit the list can write`,
  }));
}

/** As with any link, Back returns to where the reader was. */
function follow(place: Sought) {
  history.pushState(null, "");
  seek(place);
}

function Lead({ run, item }: { run: Run; item: Highlight }) {
  const { file, line } = item;
  const shows = ({ files }: Pick<Task, "files">) => files.some((it) => it.path === file && it.patch);
  const named = run.tasks.find((task) => task.spec === item.spec && task.id === item.task);
  const task = named && shows(named) ? named : run.tasks.find(shows);
  const owner = task?.key ?? (shows({ files: run.otherFiles }) ? OTHER_FILES : undefined);
  return (
    <>
      {item.task && <Place go={named && (() => follow({ owner: named.key }))}>{item.task}</Place>}
      {file && <Place go={owner ? () => follow({ owner, file, line }) : undefined}>{placeOf(item)}</Place>}
    </>
  );
}
