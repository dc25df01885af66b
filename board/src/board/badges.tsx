import { History, Repeat, Siren } from "lucide-react";
import type { Card } from "../api/types";
import { Badge } from "../ui/badge";

export function IterationBadge({ task }: { task: Card }) {
  return (
    <Badge tone={task.currentIteration > 1 ? "accent" : "plain"}>
      <History />
      Iteration {task.currentIteration}
    </Badge>
  );
}

/** What is unusual about a task. Nothing, for most. */
export function Marks({ task }: { task: Card }) {
  const resting = /^(blocked|on.?hold)$/i.test(task.status ?? "") && !task.escalated;
  return (
    <>
      {task.escalated && (
        <Badge tone="bad" title="It failed three times, so a person must decide">
          <Siren />
          Escalated
        </Badge>
      )}
      {resting && <Badge tone="warn">{task.status}</Badge>}
      {task.loop && (
        <Badge tone="accent" title="It returns to Todo each time it is approved">
          <Repeat />
          Loop
        </Badge>
      )}
      {task.mode && !["check", "loop"].includes(task.mode) && <Badge>Mode: {task.mode}</Badge>}
    </>
  );
}
