import type { ReactNode } from 'react';
import type { MatchSummary } from '#contracts';
import { MatchBadges, PlayerName } from '../match/match-labels.tsx';
import { headlineOf, REASON_NAMES } from '../match/wording.ts';
import { formatDate, formatDuration } from '../ui/format.ts';
import { MatchLink } from '../ui/links.tsx';

export function MatchTable({ matches }: { matches: MatchSummary[] }): ReactNode {
  return (
    <table className="data-table table-fixed">
      <thead>
        <tr>
          <th>Agent A</th>
          <th>Agent B</th>
          <th>Winner</th>
          <th className="w-56">Reason</th>
          <th className="w-20 text-right">Moves</th>
          <th className="w-28 text-right">Duration</th>
          <th className="w-52 text-right">Date</th>
        </tr>
      </thead>
      <tbody>
        {matches.map((match) => (
          <Row key={match.id} match={match} />
        ))}
      </tbody>
    </table>
  );
}

function Row({ match }: { match: MatchSummary }): ReactNode {
  const date = formatDate(match.started_at);
  return (
    <tr className="relative whitespace-nowrap hover:bg-sunken">
      <td>
        <PlayerName match={match} player="X" />
      </td>
      <td>
        <PlayerName match={match} player="O" />
      </td>
      <td className="text-muted">
        {match.winner_player ? (
          <span className="text-ink">
            <PlayerName match={match} player={match.winner_player} />
          </span>
        ) : (
          headlineOf(match)
        )}
      </td>
      <td>
        <span className="flex h-5 items-center gap-2 text-muted">
          {match.reason && REASON_NAMES[match.reason]}
          <MatchBadges match={match} />
        </span>
      </td>
      <td className="text-right tabular-nums">{match.moves.length}</td>
      <td className="text-right tabular-nums">
        {match.duration_ms === null ? '–' : formatDuration(match.duration_ms)}
      </td>
      <td className="text-right text-muted tabular-nums">
        <MatchLink
          id={match.id}
          aria-label={`${match.agent_a} vs ${match.agent_b}, ${date}`}
          className="rounded-sm after:absolute after:inset-0"
        >
          <time dateTime={match.started_at}>{date}</time>
        </MatchLink>
      </td>
    </tr>
  );
}
