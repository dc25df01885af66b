import { clsx } from "clsx";
import { useEffect } from "react";
import { ApiError } from "../api/client";
import { connection } from "../api/events";
import { useBoard } from "../api/queries";
import type { Board } from "../api/types";
import { Columns } from "../board/columns";
import { Figures } from "../board/figures";
import { Requirements } from "../board/requirements";
import { count } from "../lib/format";
import { go, usePlace } from "../lib/place";
import { keyOf } from "../lib/tasks";
import { Review } from "../review/review";
import { SendBack } from "../review/send-back";
import { Notice } from "../ui/notice";
import { Toaster } from "../ui/toast";
import { Header } from "./header";

export function App() {
  const { data: board, error } = useBoard();
  const view = usePlace("view");
  const open = { spec: usePlace("in"), id: usePlace("task") };
  const isLost = connection.use((state) => state === "lost");
  const spec = usePlace("spec");
  // A filter for a spec that is gone would hide every task, and its menu would not show why.
  const isFilterGone = spec !== "" && board?.specs.includes(spec) === false;
  useEffect(() => void (isFilterGone && go({ spec: "" })), [isFilterGone]);
  if (!board) return error && <Unavailable error={error} />;
  const waiting = board.tasks.filter((task) => task.list === "check").length;
  return (
    <div className="flex h-dvh flex-col">
      <title>{`${waiting ? `(${waiting}) ` : ""}${board.project} · Review board`}</title>
      <Header board={board} />
      <Conditions board={board} error={error} isLost={isLost} />
      {/* What was last heard may no longer hold, so nothing of it stays green or can be pressed. */}
      <main
        inert={isLost || !!error}
        className={clsx("flex min-h-0 flex-1 flex-col", (isLost || error) && "opacity-60 grayscale")}
      >
        {view === "requirements" ? (
          <Requirements />
        ) : (
          <>
            <Figures tasks={board.tasks} />
            <Columns tasks={board.tasks} />
          </>
        )}
      </main>
      {open.id && <Review key={keyOf(open)} task={open} />}
      <SendBack />
      <Toaster />
    </div>
  );
}

function Conditions({ board, error, isLost }: { board: Board; error: Error | null; isLost: boolean }) {
  const unverified = board.tasks.filter(
    (task) => task.list === "doing" && task.claimsDone && task.result === null,
  ).length;
  const isSound = board.problems.length === 0;
  return (
    <div className="max-h-[30dvh] shrink-0 space-y-2 overflow-y-auto px-3 pt-3 empty:hidden md:px-5">
      {isLost && (
        <Notice tone="warn">
          The server is gone, so this page is out of date. Start <code>autospec verify board</code> and open
          the link that it prints.
        </Notice>
      )}
      {error && !isLost && <Notice tone="bad">{error.message}</Notice>}
      {board.problems.length > 0 && <Notice tone="bad">{board.problems.join("\n")}</Notice>}
      {board.reviewRequired && !board.reviewer && (
        <Notice tone="warn">
          A decision needs the reviewer's name. Set git's <code>user.name</code>, or start the board with{" "}
          <code>--by NAME</code>.
        </Notice>
      )}
      {isSound && unverified > 0 && (
        <Notice tone="plain">
          Doing holds {count(unverified, "task")} marked done but never verified. To check them all, run{" "}
          <code>autospec verify --all</code>.
        </Notice>
      )}
      {isSound && !board.reviewRequired && (
        <Notice tone="plain">
          Review is off, so a task that passes goes straight to Done. To change that, set{" "}
          <code>review: required</code> under <code>verification</code> in <code>.autospec/config.yml</code>.
        </Notice>
      )}
    </div>
  );
}

function Unavailable({ error }: { error: Error }) {
  const locked = error instanceof ApiError && error.status === 401;
  return (
    <main className="mx-auto max-w-xl space-y-3 px-5 pt-[20dvh]">
      <img src="/icon.svg" alt="" className="size-9" />
      <h1 className="text-xl font-semibold tracking-tight">
        {locked ? "This board needs its link" : "The tasks cannot be shown"}
      </h1>
      {locked ? (
        <p className="text-muted">
          Open the link that <code>autospec verify board</code> printed. It holds a token, which is new at
          each start.
        </p>
      ) : (
        <Notice tone="bad">{error.message}</Notice>
      )}
    </main>
  );
}
