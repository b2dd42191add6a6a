import type { ReactNode } from 'react';
import { type TournamentView, UNEVEN_PAIRINGS_NOTE } from '#contracts';
import { formatDate } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';

/** Why a tournament, or some of its pairings, is not being played. */
export function TournamentWarnings({ tournament }: { tournament: TournamentView }): ReactNode {
  const { status, reason, waiting, is_even } = tournament;
  return (
    <>
      {reason && <Notice tone="warn">{reason}</Notice>}
      {!is_even && (status !== 'running' || waiting.length > 0) && (
        <Notice tone="warn">{UNEVEN_PAIRINGS_NOTE}</Notice>
      )}
      {waiting.map(({ agent, reason, retry_at }) => (
        <Notice key={agent} tone="warn">
          <span className="font-semibold">{agent} is waiting.</span> {reason}
          {retry_at && status === 'running' && (
            <span className="block">
              Next try: <time dateTime={retry_at}>{formatDate(retry_at)}</time>
            </span>
          )}
        </Notice>
      ))}
    </>
  );
}
