import { createStore } from "../lib/store";

/** Where a link leads: a task, and perhaps a line of its diff. What lies around that unfolds. */
export interface Sought {
  owner: string;
  file?: string;
  line?: number;
}

const sought = createStore<Sought | undefined>(undefined);

export const seek = (place: Sought) => sought.set({ ...place });
export const useSought = (owner: string) => sought.use((now) => (now?.owner === owner ? now : undefined));

/** The ref of the element that was sought. It takes the focus, so that the keyboard goes on from there. */
export function arrive(element: HTMLElement | null) {
  if (!element) return;
  // A frame later, all that unfolds above it has its height.
  requestAnimationFrame(() => {
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? "start" : "center" });
    sought.set(undefined);
  });
}
