import * as Collapsible from "@radix-ui/react-collapsible";
import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

interface Props {
  head: ReactNode;
  open: boolean;
  /** Each new value unfolds it, as when a link leads inside. */
  sought?: object;
  /** The row stays in view while what it holds scrolls by. */
  sticky?: boolean;
  children?: ReactNode;
}

/** A row that unfolds. Without children it is a plain row, aligned with the others. */
export function Fold({ head, open, sought, sticky, children }: Props) {
  const [isOpen, setOpen] = useState(open);
  const [answered, setAnswered] = useState<object>();
  if (sought && sought !== answered) {
    setAnswered(sought);
    setOpen(true);
  }
  const row = "flex min-h-9 w-full items-center gap-2 px-3 py-1.5 text-left";
  if (!children) return <div className={`${row} pr-9`}>{head}</div>;
  return (
    <Collapsible.Root open={isOpen} onOpenChange={setOpen}>
      <Collapsible.Trigger
        className={clsx(
          row,
          "group -outline-offset-2 hover:bg-well",
          sticky && "sticky top-(--stick,0px) bg-card shadow-[0_1px_var(--color-line)]",
        )}
      >
        {head}
        <ChevronRight className="text-muted transition-transform group-data-[state=open]:rotate-90" />
      </Collapsible.Trigger>
      <Collapsible.Content className="border-t">{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
