import { useEffect, useRef, useState } from 'react';
import type { Analysis, Moves } from '#contracts';
import { useAnalysis } from '../client/analysis.ts';
import { useLatestError } from '../ui/loaded.tsx';

const SETTLE_MS = 200;

/** Fetches the analysis of an unfinished position. Positions that the user only scrubs past are not requested. */
export function usePosition(moves: Moves | null): { analysis: Analysis | undefined; error: Error | null } {
  const query = useAnalysis(moves, useHasSettled(moves?.join()));
  return { analysis: query.data, error: useLatestError(query) };
}

/** Debounces `key`: a single change counts at once, and a burst of changes counts when the burst ends. */
function useHasSettled(key: string | undefined): boolean {
  const [settled, setSettled] = useState(key);
  const changedAt = useRef(Number.NEGATIVE_INFINITY);
  useEffect(() => {
    const now = performance.now();
    const timer = setTimeout(() => setSettled(key), now - changedAt.current < SETTLE_MS ? SETTLE_MS : 0);
    changedAt.current = now;
    return () => clearTimeout(timer);
  }, [key]);
  return settled === key;
}
