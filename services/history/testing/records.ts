/** Events to feed history with, for tests. */
import { createHash } from 'node:crypto';
import {
  type Attempt,
  envelope,
  type Grade,
  type MatchEvent,
  type MatchSetup,
  NO_SPEND,
  type Reading,
  type ResultEvent,
  type TournamentEvent,
  type TournamentState,
  type UnusedCallEvent,
} from '#contracts';
import type { Delivery } from '#kit';
import { attemptOf, playOut, setupOf, TIME } from '../../../contracts/testing/fixtures.ts';

export function configOf(name: string): string {
  return createHash('sha256').update(name).digest('hex').slice(0, 12);
}

interface GameOptions {
  setup?: Partial<MatchSetup>;
  attempt?: Partial<Attempt>;
  time?: string;
}

/** A match between two agents, each with the configuration of its name unless `setup` says otherwise. */
export function game(
  agent_a: string,
  agent_b: string,
  answers: readonly (number | Reading)[],
  { setup, ...options }: GameOptions = {},
): MatchEvent[] {
  const seats = { agent_a, agent_b, config_a: configOf(agent_a), config_b: configOf(agent_b), ...setup };
  const { config_a, config_b } = seats;
  // Played under one configuration, since every attempt must bear its player's.
  const { config_id } = attemptOf();
  const events = playOut(answers, {
    ...options,
    setup: setupOf({ ...seats, config_a: config_id, config_b: config_id }),
  });
  for (const { data } of events) {
    Object.assign(data, { config_a, config_b });
    if ('attempt' in data) data.attempt.config_id = data.player === 'X' ? config_a : config_b;
    if ('configuration_a' in data)
      Object.assign(data, { configuration_a: { name: agent_a }, configuration_b: { name: agent_b } });
  }
  return events;
}

/** Every move mattered and was best, but for the missed blocks at these plies. */
export function graded(events: MatchEvent[], blunders: number[] = []): ResultEvent {
  const { match_id, moves } = lastOf(events).data;
  const grades = moves.map((_, ply) => {
    const grade: Grade = blunders.includes(ply) ? 'blunder' : 'best';
    return { ply, grade, mattered: true, missed_win: false, missed_block: grade === 'blunder' };
  });
  const values = moves.map(() => 'draw' as const);
  return {
    ...envelope('analyst', { id: `${match_id}:graded`, subject: match_id, time: TIME }),
    type: 'agora.result.graded',
    data: { match_id, grades, values, losing_ply: blunders.at(-1) ?? null, accuracy_a: 1, accuracy_b: null },
  };
}

/** A call of X's that came too late. */
export function unusedCall(events: MatchEvent[], overrides: Partial<Attempt>): UnusedCallEvent {
  const { match_id, agent_a } = lastOf(events).data;
  const attempt = attemptOf(overrides);
  return {
    ...envelope('game-engine', { id: attempt.id, subject: match_id, time: TIME }),
    type: 'agora.call.unused',
    data: { match_id, player: 'X', agent: agent_a, ply: 0, attempt },
  };
}

export function tournamentEvent(
  tournament_id: string,
  index: number,
  overrides: Partial<TournamentState> = {},
): TournamentEvent {
  const entrant = {
    kind: 'command',
    timeout_ms: 1000,
    has_price: true,
    spend: NO_SPEND,
    excused_calls: 0,
    trouble: null,
  } as const;
  return {
    ...envelope('game-engine', { id: `${tournament_id}:${index}`, subject: tournament_id, time: TIME }),
    type: index === 0 ? 'agora.tournament.started' : 'agora.tournament.resumed',
    data: {
      tournament_id,
      index,
      status: 'running',
      reason: null,
      format: 'round_robin',
      pairs: 1,
      seed: 1,
      openings_version: 1,
      concurrency: 1,
      max_cost_usd: null,
      max_calls: null,
      started_at: TIME,
      updated_at: TIME,
      active_ms: 0,
      entrants: ['ada', 'bob'].map((id) => ({ id, config_id: configOf(id), ...entrant })),
      pairings: [{ a: 0, b: 1, begun: 0, wins_a: 0, wins_b: 0, draws: 0 }],
      running: [],
      to_replay: [],
      given_up: 0,
      ...overrides,
    },
  };
}

export function delivered<Event>(event: Event): Delivery<Event> {
  return { event, seq: 1, redelivered: false, receipt: '', ack(): void {}, redeliverIn(): void {} };
}

export function lastOf(events: MatchEvent[]): MatchEvent {
  const last = events.at(-1);
  if (!last) throw new RangeError('A match has at least one event');
  return last;
}
