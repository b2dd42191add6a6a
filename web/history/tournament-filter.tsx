import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';

/** Says that the page shows only one tournament's matches, with a button that clears the filter. */
export function TournamentFilter({ id, onClear }: { id: string; onClear: () => void }): ReactNode {
  return (
    <div className="flex items-center justify-between gap-3 rounded-lg bg-accent/10 px-3 py-2.5">
      <p className="min-w-0">
        Only the matches of{' '}
        <Link to="/tournaments/$id" params={{ id }} title={id} className="link">
          one tournament
        </Link>
        .
      </p>
      <button type="button" aria-label="Clear the tournament filter" onClick={onClear} className="link">
        Clear
      </button>
    </div>
  );
}
