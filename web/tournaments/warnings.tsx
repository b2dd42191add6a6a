import type { ReactNode } from 'react';
import { type TournamentView, UNEVEN_PAIRINGS_NOTE } from '#contracts';
import { RunWarnings } from '../runs/warnings.tsx';
import { Notice } from '../ui/notice.tsx';

/** Why a tournament, or some of its pairings, is not being played. */
export function TournamentWarnings({ tournament }: { tournament: TournamentView }): ReactNode {
  const { status, waiting, is_even } = tournament;
  return (
    <>
      <RunWarnings run={tournament} />
      {!is_even && (status !== 'running' || waiting.length > 0) && (
        <Notice tone="warn">{UNEVEN_PAIRINGS_NOTE}</Notice>
      )}
    </>
  );
}
