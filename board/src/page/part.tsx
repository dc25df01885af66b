import type { ReactNode } from "react";

interface Props {
  title: string;
  note?: ReactNode;
  control?: ReactNode;
  children: ReactNode;
}

export function Part({ title, note, control, children }: Props) {
  return (
    <section aria-label={title} className="space-y-2">
      <div className="flex items-center justify-between gap-3">
        <h2 className="text-base font-semibold tracking-tight">{title}</h2>
        {control}
      </div>
      {note && <p className="text-muted">{note}</p>}
      {children}
    </section>
  );
}
