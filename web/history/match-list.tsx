import type { ReactNode } from 'react';
import type { MatchSummary } from '#contracts';
import { MatchRows } from './match-rows.tsx';
import { MatchTable } from './match-table.tsx';

/** Matches as a table, or as rows on a narrow screen. */
export function MatchList({ matches }: { matches: MatchSummary[] }): ReactNode {
  return (
    <>
      <div className="max-lg:hidden">
        <MatchTable matches={matches} />
      </div>
      <div className="lg:hidden">
        <MatchRows matches={matches} />
      </div>
    </>
  );
}
