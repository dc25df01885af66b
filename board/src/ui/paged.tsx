import { useState, type ReactNode } from "react";
import { Button } from "./button";

/**
 * The first items of a long list, and a button that shows more once it scrolls into view.
 * The item at `sought` is shown however far down it is.
 */
export function usePaged<T>(items: T[], page: number, sought = -1): [T[], ReactNode] {
  const [limit, setLimit] = useState(page);
  if (sought >= limit) setLimit(sought + page);
  const showMore = () => setLimit(limit + page);
  const watch = (button: HTMLButtonElement) => {
    const observer = new IntersectionObserver(([entry]) => entry?.isIntersecting && showMore());
    observer.observe(button);
    return () => observer.disconnect();
  };
  const more = items.length > limit && (
    <Button ref={watch} variant="ghost" className="w-full" onClick={showMore}>
      {items.length - limit} more
    </Button>
  );
  return [items.slice(0, limit), more];
}
