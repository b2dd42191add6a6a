import {
  costText,
  type Estimate,
  estimatedCostOf,
  isEstimateOverCap,
  OWN_TABLE_NOTE,
  type TournamentRequest,
  type TournamentSummary,
  type TournamentView,
  UNEVEN_PAIRINGS_NOTE,
} from '#contracts';
import { tableText } from '../terminal/table.ts';
import { dollars, durationText, inert } from '../terminal/text.ts';

const BAR_WIDTH = 24;

export function estimateText(estimate: Estimate, request: TournamentRequest): string {
  const { matches, calls, duration_ms, agents } = estimate;
  const cost = estimatedCostOf(estimate);
  const time = duration_ms === null ? 'unknown' : `about ${durationText(duration_ms)}`;
  return [
    `Estimate: ${matches} matches, about ${calls} calls, cost ${costText(cost)}, time ${time}`,
    tableText(agents, {
      Agent: (row) => row.agent,
      Calls: (row) => row.calls,
      Cost: (row) => dollars(row.cost_usd),
      Basis: (row) => row.basis,
    }),
    ...(isEstimateOverCap(estimate, request)
      ? ['That is past the cap, so it will probably pause before its end.']
      : []),
    ...(estimate.own_table_only ? [OWN_TABLE_NOTE] : []),
  ].join('\n');
}

export function progressText(view: TournamentView): string {
  const { status, reason, played, total, given_up, spend, max_cost_usd, max_calls, time_left_ms } = view;
  const filled = Math.floor((BAR_WIDTH * (played + given_up)) / total);
  const figures = [
    `${played} of ${total} played${given_up > 0 ? `, ${given_up} given up` : ''}`,
    status !== 'running'
      ? status
      : time_left_ms === null
        ? 'time left unknown'
        : `about ${durationText(time_left_ms)} left`,
    `cost ${costText(spend)}${max_cost_usd ? ` of ${dollars(max_cost_usd)}` : ''}`,
    ...(view.estimated_total_cost_usd ? [`estimated total ${dollars(view.estimated_total_cost_usd)}`] : []),
    `${spend.calls}${max_calls ? ` of ${max_calls}` : ''} calls`,
  ];
  const waits = view.waiting.map(({ agent, reason, retry_at }) => {
    const until = retry_at ? ` until ${new Date(retry_at).toLocaleTimeString()}` : '';
    return `${agent} waits${until}: ${inert(reason)}`;
  });
  return [
    `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${figures.join(' · ')}`,
    ...(reason ? [inert(reason)] : []),
    ...(view.voided ? ['This tournament is void: its games are left out of every rating.'] : []),
    ...waits,
  ].join('\n');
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
  return tableText(tournaments, {
    Id: (row) => row.id,
    Started: (row) => new Date(row.started_at).toLocaleString(),
    Status: (row) => `${row.status}${row.voided ? ' (void)' : ''}`,
    Played: (row) => `${row.played}/${row.total}`,
    Cost: (row) => costText(row.spend),
    'Estimated total': ({ estimated_total_cost_usd: usd }) => (usd === null ? '-' : dollars(usd)),
    Agents: (row) => row.agents.join(', '),
  });
}
