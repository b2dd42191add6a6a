import { useNavigate, useSearch } from '@tanstack/react-router';
import { useEffect, useState } from 'react';
import type { Draft } from '../url/search.ts';

const SETTLE_MS = 250;

interface DraftHandle {
  draft: Draft;
  /** The draft as it was when typing last paused, which is what the URL holds. */
  settled: Draft;
  change: (change: Draft) => void;
}

export function useDraft(from: '/tournaments' | '/exams' | '/comparisons'): DraftHandle {
  const { cursor, ...linked } = useSearch({ from });
  const navigate = useNavigate({ from });
  const [draft, setDraft] = useState<Draft>(linked);
  const [settled, setSettled] = useState(draft);
  useEffect(() => {
    if (draft === settled) return undefined;
    const timer = setTimeout(() => {
      setSettled(draft);
      void navigate({ search: { ...draft, cursor }, replace: true, resetScroll: false });
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [navigate, draft, settled, cursor]);
  return { draft, settled, change: (change) => setDraft((past) => ({ ...past, ...change })) };
}
