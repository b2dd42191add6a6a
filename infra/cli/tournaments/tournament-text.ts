import { costText, type TournamentSummary, type TournamentView, UNEVEN_PAIRINGS_NOTE } from '#contracts';
import { runListText, runProgressText, timeLeftText } from '../runs/run-text.ts';
import { tableText } from '../terminal/table.ts';
import { dollars } from '../terminal/text.ts';

export function progressText(view: TournamentView): string {
  const { played, total, given_up } = view;
  return runProgressText(view, {
    share: (played + given_up) / total,
    count: `${played} of ${total} played${given_up > 0 ? `, ${given_up} given up` : ''}`,
    outlook: timeLeftText(view.time_left_ms),
    voidNote: 'This tournament is void: its games are left out of every rating.',
  });
}

export function standingsText({ standings, is_even, headline }: TournamentSummary): string {
  const table = tableText(standings, {
    '#': (row) => row.rank ?? '-',
    Agent: (row) => row.agent,
    Points: (row) => row.points,
    Games: (row) => row.games,
    Won: (row) => row.wins,
    Drawn: (row) => row.draws,
    Lost: (row) => row.losses,
    Cost: (row) => costText(row.spend),
  });
  return [table, headline && `${headline}.`, !is_even && UNEVEN_PAIRINGS_NOTE].filter(Boolean).join('\n');
}

export function listText(tournaments: readonly TournamentSummary[]): string {
  if (tournaments.length === 0) return 'No tournaments yet. Try `agora tournament random greedy minimax`.';
  return runListText(tournaments, {
    Played: (row) => `${row.played}/${row.total}`,
    Cost: (row) => costText(row.spend),
    'Estimated total': ({ estimated_total_cost_usd: usd }) => (usd === null ? '-' : dollars(usd)),
  });
}
