import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';

export function useNow(tickMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), tickMs);
    return () => clearInterval(timer);
  }, [tickMs]);
  return now;
}

/** Returns a ref. Its element is scrolled into view whenever `selected` changes. */
export function useReveal(selected: string | undefined): RefObject<HTMLDivElement | null> {
  const detail = useRef<HTMLDivElement>(null);
  const last = useRef(selected);
  useEffect(() => {
    if (last.current !== selected) detail.current?.scrollIntoView({ block: 'nearest' });
    last.current = selected;
  }, [selected]);
  return detail;
}

/** Listens to the window's key presses. It starts before the first paint, so that no press on a visible page is lost. */
export function useKeyDown(listener: (event: KeyboardEvent) => void, capture = false): void {
  const onKeyDown = useEffectEvent(listener);
  useLayoutEffect(() => {
    window.addEventListener('keydown', onKeyDown, capture);
    return () => window.removeEventListener('keydown', onKeyDown, capture);
  }, [capture]);
}
