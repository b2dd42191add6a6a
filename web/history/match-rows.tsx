import type { ReactNode } from 'react';
import type { MatchSummary } from '#contracts';
import { Board } from '../board/board.tsx';
import { MatchBadges, PlayerName } from '../match/match-labels.tsx';
import { headlineOf, REASON_NAMES } from '../match/wording.ts';
import { formatDate, formatDuration } from '../ui/format.ts';
import { MatchLink } from '../ui/links.tsx';
import { Rows } from '../ui/rows.tsx';

/** Matches as a list, for layouts that are too narrow for the table. */
export function MatchRows({ matches }: { matches: MatchSummary[] }): ReactNode {
  return <Rows items={matches} keyOf={({ id }) => id} renderRow={matchRow} />;
}

function matchRow(match: MatchSummary): ReactNode {
  return (
    <MatchLink
      id={match.id}
      className="flex items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-sunken sm:gap-4"
    >
      <div aria-hidden className="w-14 shrink-0">
        <Board moves={match.moves} still />
      </div>
      <div className="grid min-w-0 flex-1 grid-cols-2 items-center gap-x-3 gap-y-1 sm:grid-cols-3">
        <div className="space-y-1">
          <PlayerName match={match} player="X" />
          <PlayerName match={match} player="O" />
        </div>
        <div className="space-y-1">
          <p className="truncate font-medium">{headlineOf(match)}</p>
          <p className="flex min-h-5 flex-wrap items-center gap-x-2 text-xs text-muted">
            {match.reason && REASON_NAMES[match.reason]}
            <MatchBadges match={match} />
          </p>
        </div>
        <div className="flex gap-x-3 text-xs leading-5 text-muted max-sm:col-span-2 sm:flex-col sm:items-end sm:gap-y-1">
          <time dateTime={match.started_at}>{formatDate(match.started_at)}</time>
          {match.duration_ms !== null && <span>{formatDuration(match.duration_ms)}</span>}
        </div>
      </div>
    </MatchLink>
  );
}
