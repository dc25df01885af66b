import { useState } from "react";
import { useRequirements } from "../api/queries";
import type { TracedRequirement } from "../api/types";
import { LinkedTests } from "../evidence/tests";
import { count } from "../lib/format";
import { openTask, usePlace } from "../lib/place";
import { matches } from "../lib/search";
import { keyOf } from "../lib/tasks";
import { Notice } from "../ui/notice";
import { OutcomeBadge } from "../ui/outcome";
import { usePaged } from "../ui/paged";

export function Requirements() {
  const { data, error } = useRequirements(usePlace("spec"));
  const search = usePlace("search");
  const [onlyGaps, setOnlyGaps] = useState(false);
  const rows = data?.specs.flatMap(({ spec, requirements }) => requirements.map((row) => ({ ...row, spec })));
  const found = (rows ?? []).filter((row) => matches(search, [row.spec, row.id, row.text]));
  const gaps = found.filter((row) => row.tasks.length === 0);
  const [shown, more] = usePaged(onlyGaps ? gaps : found, 60);
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  if (!data) return null;
  return (
    <div className="mx-auto flex min-h-0 w-full max-w-330 flex-1 flex-col gap-3 p-3 md:p-5">
      <div className="flex flex-wrap items-center justify-between gap-2 px-1 text-muted">
        <p>
          <b className="font-semibold text-ink">{count(found.length, "requirement")}</b>, {gaps.length} with
          no task
        </p>
        <label className="flex items-center gap-2">
          <input
            type="checkbox"
            className="size-4 accent-solid"
            checked={onlyGaps}
            onChange={(event) => setOnlyGaps(event.target.checked)}
          />
          Only those with no task
        </label>
      </div>
      <div className="relative min-h-0 overflow-y-auto rounded-xl border bg-card">
        <table className="w-full text-left max-md:block">
          <thead className="sticky top-0 bg-well text-xs text-muted max-md:hidden">
            <tr className="*:px-4 *:py-2 *:font-medium">
              <th className="w-60">Requirement</th>
              <th>Text and tests</th>
              <th className="w-52">Tasks</th>
              <th className="w-36">Verdict</th>
            </tr>
          </thead>
          <tbody className="divide-y max-md:block">
            {shown.map((row) => (
              <Row key={keyOf(row)} row={row} />
            ))}
          </tbody>
        </table>
        {more}
        {shown.length === 0 && <p className="p-8 text-center text-muted">No requirement to show</p>}
      </div>
    </div>
  );
}

function Row({ row }: { row: TracedRequirement & { spec: string } }) {
  return (
    <tr className="grid-cols-[1fr_auto] gap-1.5 align-top max-md:grid max-md:p-3 md:*:px-4 md:*:py-2.5">
      <th scope="row" className="text-xs font-normal wrap-anywhere">
        <div className="font-mono leading-5 font-medium">{row.id}</div>
        <div className="text-muted">{row.spec}</div>
      </th>
      <td className="col-span-2 space-y-1 wrap-anywhere">
        <p>{row.text}</p>
        <LinkedTests tests={row.tests} />
      </td>
      <td className="col-span-2 max-md:empty:hidden">
        {row.tasks.map((task) => (
          <button
            key={task.id}
            className="mr-1 mb-1 rounded"
            onClick={() => openTask({ spec: row.spec, id: task.id })}
          >
            <OutcomeBadge result={task.status}>{task.id}</OutcomeBadge>
          </button>
        ))}
      </td>
      <td className="col-start-2 row-start-1">
        <OutcomeBadge result={row.status} />
      </td>
    </tr>
  );
}
