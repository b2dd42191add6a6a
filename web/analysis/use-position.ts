import { useEffect, useRef, useState } from 'react';
import type { Analysis, Moves } from '#contracts';
import { useAnalysis } from '../client/analysis.ts';
import { useLastingError } from '../ui/loaded.tsx';

const SETTLE_MS = 200;

export interface Position {
  analysis: Analysis | undefined;
  error: Error | null;
}

/** The analysis of an unfinished position, or of none. One that is merely scrubbed past costs no request. */
export function usePosition(moves: Moves | null): Position {
  const query = useAnalysis(moves, useHasSettled(moves?.join()));
  return { analysis: query.data, error: useLastingError(query) };
}

/** A lone change settles at once, so that a step feels immediate; a run of them, only when it stops. */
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
