import type { ReactNode } from 'react';
import { TextButton } from '../ui/controls.tsx';
import { TextLink } from '../ui/links.tsx';

/** Says that the page shows only one tournament's matches, with a button that clears the filter. */
export function TournamentFilter({ id, onClear }: { id: string; onClear: () => void }): ReactNode {
  return (
    <div className="flex items-center justify-between gap-3 rounded-lg bg-accent/10 px-3 py-2.5">
      <p className="min-w-0">
        Only the matches of{' '}
        <TextLink to="/tournaments/$id" params={{ id }} title={id}>
          one tournament
        </TextLink>
        .
      </p>
      <TextButton aria-label="Clear the tournament filter" onClick={onClear}>
        Clear
      </TextButton>
    </div>
  );
}
