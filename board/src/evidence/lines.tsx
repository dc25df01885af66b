import { clsx } from "clsx";
import { Bug, Check, CircleSlash } from "lucide-react";
import { useMemo } from "react";
import { usePaged } from "../ui/paged";
import { FindingText } from "./findings";
import { holds, parsePatch, type PatchLine } from "./patch";
import { arrive, type Sought } from "./sought";
import type { Finding, Lines } from "./types";

const KINDS = {
  hunk: { row: "bg-well text-muted", sign: "" },
  added: { row: "bg-good-soft", sign: "+" },
  removed: { row: "bg-bad-soft", sign: "−" },
  same: { row: "", sign: "" },
};

const MARKS = {
  ran: { icon: Check, color: "text-good", label: "Ran in the tests" },
  missed: { icon: CircleSlash, color: "text-warn", label: "No test ran it" },
  survived: { icon: Bug, color: "text-warn", label: "Broken on purpose, and no test noticed" },
};

type LineMark = keyof typeof MARKS;

export function Legend() {
  return (
    <p className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
      {Object.values(MARKS).map(({ icon: Icon, color, label }) => (
        <span key={label} className="flex items-center gap-1">
          <Icon className={`size-3.5 ${color}`} />
          {label}
        </span>
      ))}
    </p>
  );
}

interface Props {
  patch: string;
  measured: Lines[string];
  findings: Finding[];
  sought?: Sought;
}

export function PatchLines({ patch, measured, findings, sought }: Props) {
  const lines = useMemo(() => parsePatch(patch), [patch]);
  const soughtAt = sought ? nearest(lines, sought.line ?? 0) : -1;
  const [shown, more] = usePaged(lines, 200, soughtAt);
  return (
    <div className="font-mono text-xs leading-5 [tab-size:4]">
      {shown.map((line, index) => {
        const found = findings.filter((finding) => finding.line === line.after);
        const mark = markOf(line, measured, found);
        return (
          <div
            key={index}
            {...(index === soughtAt && { ref: arrive })}
            tabIndex={-1}
            className="-outline-offset-2"
          >
            <Line line={line} mark={mark} />
            {found.map((finding, at) => (
              <div key={at} className="border-y bg-card py-1.5 pr-2 pl-10 font-sans text-sm md:pl-20">
                <FindingText finding={underItsLine(finding)}>{false}</FindingText>
              </div>
            ))}
          </div>
        );
      })}
      {more}
    </div>
  );
}

/** A survivor's detail is a small diff, which would pass for a part of the change. */
function underItsLine(finding: Finding): Finding {
  if (finding.rule !== "survived") return finding;
  const broken = finding.detail
    ?.split("\n")
    .flatMap((line) => (line.startsWith("+ ") ? line.slice(2) : []))
    .join("\n");
  return { ...finding, detail: broken?.trim() && `The tests also pass with: ${broken}` };
}

/** A finding may be at a line that the diff leaves out, such as the head of a long function. */
function nearest(lines: PatchLine[], line: number): number {
  const at = lines.findIndex(({ after }) => after !== undefined && after >= line);
  return at < 0 ? lines.length - 1 : at;
}

function markOf({ after }: PatchLine, measured: Lines[string], found: Finding[]): LineMark | undefined {
  if (after === undefined) return undefined;
  if (found.some((finding) => finding.rule === "survived")) return "survived";
  if (holds(measured?.missed, after)) return "missed";
  return holds(measured?.ran, after) ? "ran" : undefined;
}

function Line({ line, mark }: { line: PatchLine; mark?: LineMark }) {
  const gutter = "w-10 shrink-0 pr-2 text-right text-muted select-none";
  const { row, sign } = KINDS[line.kind];
  return (
    <div data-mark={mark} className={clsx("flex", mark && mark !== "ran" ? "bg-warn-soft" : row)}>
      <span className={`${gutter} max-md:hidden`}>{line.before}</span>
      <span className={gutter}>{line.after}</span>
      <span className="w-5 shrink-0 pt-0.75">{mark && <Icon mark={mark} />}</span>
      <span className="w-4 shrink-0 text-muted select-none">{sign}</span>
      <span className="min-w-0 flex-1 pr-2 wrap-anywhere whitespace-pre-wrap">{line.text}</span>
      {mark === "missed" && (
        <span aria-hidden className="pr-2 font-sans whitespace-nowrap text-warn select-none max-md:hidden">
          not run
        </span>
      )}
    </div>
  );
}

function Icon({ mark }: { mark: LineMark }) {
  const { icon: Shape, color, label } = MARKS[mark];
  return <Shape role="img" aria-label={label} className={`size-3.5 ${color}`} />;
}
