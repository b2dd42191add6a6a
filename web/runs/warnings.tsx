import type { ReactNode } from 'react';
import type { TournamentView } from '#contracts';
import { formatDate } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';

/** Why a run, or one of its agents, is not going on. */
export function RunWarnings({
  run,
}: {
  run: Pick<TournamentView, 'status' | 'reason' | 'waiting'>;
}): ReactNode {
  const { status, reason, waiting } = run;
  return (
    <>
      {reason && <Notice tone="warn">{reason}</Notice>}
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
