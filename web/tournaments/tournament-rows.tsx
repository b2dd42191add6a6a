import type { ReactNode } from 'react';
import type { TournamentSummary } from '#contracts';
import { RunRow } from '../runs/run-row.tsx';
import { formatCount } from '../ui/format.ts';
import { Rows } from '../ui/rows.tsx';
import { titleOf } from './wording.ts';

export function TournamentRows({ tournaments }: { tournaments: TournamentSummary[] }): ReactNode {
  return <Rows items={tournaments} keyOf={({ id }) => id} renderRow={tournamentRow} />;
}

function tournamentRow(tournament: TournamentSummary): ReactNode {
  const { played, total, given_up, headline } = tournament;
  return (
    <RunRow
      kind="tournament"
      run={tournament}
      title={titleOf(tournament)}
      subtitle={tournament.agents.join(', ')}
      facts={[`${formatCount(played)} of ${formatCount(total)} games`, headline]}
      progress={{ label: 'Games played', value: played + given_up, max: total }}
    />
  );
}
