import type { ReactNode } from 'react';
import type { TournamentView } from '#contracts';
import { RunProgress } from '../runs/progress.tsx';

export function Progress({ tournament }: { tournament: TournamentView }): ReactNode {
  const { played, total, given_up, comparison } = tournament;
  return (
    <RunProgress
      run={tournament}
      name="Games"
      done={played}
      total={total}
      givenUp={given_up}
      stopsEarly={Boolean(comparison)}
    />
  );
}
