import {
  costText,
  counted,
  type Estimate,
  estimatedCostOf,
  isEstimateOverCap,
  OWN_TABLE_NOTE,
  type ResumeRequest,
  type RunKind,
  type Sizing,
  type TournamentView,
} from '#contracts';
import { type Columns, tableText } from '../terminal/table.ts';
import { dollars, durationText, inert } from '../terminal/text.ts';
import type { RunView } from './run.ts';

const BAR_WIDTH = 24;

export function estimateText(kind: RunKind, estimate: Estimate, caps: ResumeRequest): string {
  const { matches, positions, calls, duration_ms, agents, sized } = estimate;
  const figures = [
    positions === undefined ? `${matches} matches` : `${counted(positions, 'position')} each`,
    `about ${calls} calls`,
    `cost ${costText(estimatedCostOf(estimate))}`,
    `time ${duration_ms === null ? 'unknown' : `about ${durationText(duration_ms)}`}`,
  ];
  const isComparison = kind === 'comparison';
  return [
    sized && sizingText(kind, sized),
    `${isComparison ? 'At most, if it finds no verdict earlier' : 'Estimate'}: ${figures.join(', ')}`,
    tableText(agents, {
      Agent: (row) => row.agent,
      Calls: (row) => row.calls,
      ...(agents.some(({ reused }) => reused) && {
        Reused: (row: (typeof agents)[number]) => row.reused ?? 0,
      }),
      Cost: (row) => dollars(row.cost_usd),
      Basis: (row) => row.basis,
    }),
    overCapText(kind, estimate, caps),
    estimate.own_table_only && OWN_TABLE_NOTE,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Warns that a run is expected to reach a cap, and names the option that raises it. Null if it is not. */
export function overCapText(kind: RunKind, estimate: Estimate, caps: ResumeRequest): string | null {
  const flags = [
    isEstimateOverCap(estimate, { max_cost_usd: caps.max_cost_usd }) && '--max-cost',
    isEstimateOverCap(estimate, { max_calls: caps.max_calls }) && '--max-calls',
  ].filter(Boolean);
  if (flags.length === 0) return null;
  const outlook = kind === 'comparison' ? 'may' : 'will probably';
  return `The estimate is past the cap, so the ${kind} ${outlook} pause before its end. A higher ${flags.join(' and ')} avoids that.`;
}

export function sizingText(kind: RunKind, { pairs, positions = 0, max_cost_usd }: Sizing): string {
  const size = pairs
    ? `${counted(pairs, 'pair')} of games for each pairing`
    : `${counted(positions, 'position')} for each agent`;
  return `The budget buys ${kind === 'comparison' ? 'up to ' : ''}${size}, and sets a cap of ${dollars(max_cost_usd)}.`;
}

interface Progress {
  /** From 0 to 1. */
  share: number;
  /** Such as "3 of 8 played". */
  count: string;
  /** Shown while the run is running. */
  outlook: string;
  voidNote: string;
}

export function runProgressText(
  view: RunView & Partial<Pick<TournamentView, 'estimated_total_cost_usd'>>,
  { share, count, outlook, voidNote }: Progress,
): string {
  const { status, reason, spend, max_cost_usd, max_calls } = view;
  const figures = [
    count,
    status === 'running' ? outlook : status,
    `cost ${costText(spend)}${max_cost_usd ? ` of ${dollars(max_cost_usd)}` : ''}`,
    ...(view.estimated_total_cost_usd ? [`estimated total ${dollars(view.estimated_total_cost_usd)}`] : []),
    max_calls ? `${spend.calls} of ${counted(max_calls, 'call')}` : counted(spend.calls, 'call'),
  ];
  const waits = view.waiting.map(({ agent, reason, retry_at }) => {
    const until = retry_at ? ` until ${new Date(retry_at).toLocaleTimeString()}` : '';
    return `${agent} waits${until}: ${inert(reason)}`;
  });
  return [
    `${'█'.repeat(Math.floor(BAR_WIDTH * share)).padEnd(BAR_WIDTH, '░')} ${figures.join(' · ')}`,
    ...(reason ? [inert(reason)] : []),
    ...(view.voided ? [voidNote] : []),
    ...waits,
  ].join('\n');
}

/** Says how to go on with a paused run. At a cap, `resume` is refused unless it raises that cap. */
export function resumeText(command: string, { spend, max_cost_usd, max_calls }: RunView): string {
  const flags = [
    max_cost_usd !== null && spend.known_cost_usd >= max_cost_usd && '--max-cost',
    max_calls !== null && spend.calls >= max_calls && '--max-calls',
  ].filter(Boolean);
  const caps = flags.length > 0 ? ` with a higher ${flags.join(' and ')}` : '';
  return `To go on, run \`${command}\`${caps}.`;
}

export function timeLeftText(ms: number | null): string {
  return ms === null ? 'time left unknown' : `about ${durationText(ms)} left`;
}

type Listed = Pick<TournamentView, 'id' | 'started_at' | 'status' | 'voided' | 'agents'>;

/** A table of runs, with the `columns` of their kind in its middle. */
export function runListText<Row extends Listed>(runs: readonly Row[], columns: Columns<Row>): string {
  return tableText(runs, {
    Id: (row) => row.id,
    Started: (row) => new Date(row.started_at).toLocaleString(),
    Status: (row) => `${row.status}${row.voided ? ' (void)' : ''}`,
    ...columns,
    Agents: (row) => row.agents.join(', '),
  });
}
