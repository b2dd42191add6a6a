import fc from 'fast-check';
import {
  type Attempt,
  CELLS,
  decide,
  type MatchEvent,
  type MatchSetup,
  type MoveJob,
  type Moves,
  openColumns,
  type Reading,
  start,
  stateAfter,
  winningCells,
} from '../index.ts';

export const SEEDED = { seed: 4, numRuns: 200 };
export const TIME = '2026-01-01T00:00:00.000Z';
export const CONFIG_ID = 'aaaaaaaaaaaa';

/** X stacks column 0 while O stacks column 1. */
export const X_WINS = [0, 1, 0, 1, 0, 1, 0];
export const DRAWN_GAME = [...'010101101010232323323232454545545454666666'].map(Number);

export function setupOf(overrides: Partial<MatchSetup> = {}): MatchSetup {
  return {
    match_id: crypto.randomUUID(),
    agent_a: 'ada',
    agent_b: 'bob',
    config_a: CONFIG_ID,
    config_b: CONFIG_ID,
    kind_a: 'command',
    kind_b: 'command',
    timeout_a_ms: 60_000,
    timeout_b_ms: 60_000,
    opening: [],
    tournament_id: null,
    ...overrides,
  };
}

export function attemptOf(overrides: Partial<Attempt> = {}): Attempt {
  return {
    id: crypto.randomUUID(),
    config_id: CONFIG_ID,
    prompt: 'Your move.',
    reply: '3',
    stderr: null,
    started_at: TIME,
    latency_ms: 5,
    model: null,
    tokens: null,
    cost_usd: null,
    ...overrides,
  };
}

/** The log of a match whose agents gave these answers in turn. A number is a column. */
export function playOut(
  answers: readonly (number | Reading)[],
  {
    setup = setupOf(),
    attempt = {},
    time = TIME,
  }: { setup?: MatchSetup; attempt?: Partial<Attempt>; time?: string } = {},
): MatchEvent[] {
  let last = start(setup, [{}, {}], time);
  const events = [last];
  for (const answer of answers) {
    const reading = typeof answer === 'number' ? { column: answer } : answer;
    events.push(...decide(stateAfter(last), { type: 'answer', attempt: attemptOf(attempt), reading }, time));
    last = events.at(-1) ?? last;
  }
  return events;
}

/** Legal games, played to their end. */
export const wholeGames: fc.Arbitrary<Moves> = fc
  .array(fc.nat(), { minLength: CELLS, maxLength: CELLS })
  .map((choices) => {
    const moves: number[] = [];
    for (const choice of choices) {
      if (winningCells(moves)) break;
      const open = openColumns(moves);
      moves.push(open[choice % open.length] ?? 0);
    }
    return moves;
  });

/** Legal positions in which a move is owed. */
export const positions: fc.Arbitrary<Moves> = fc
  .tuple(wholeGames, fc.nat())
  .map(([game, cut]) => game.slice(0, cut % game.length));

export function jobOf(overrides: Partial<MoveJob> = {}): MoveJob {
  const id = crypto.randomUUID();
  return {
    key: `${id}.1`,
    agent: { id: 'bot', config_id: CONFIG_ID },
    question: { moves: [], faults: [], timeout_ms: 60_000 },
    origin: { kind: 'match', id },
    issuer: 'game-engine',
    issuer_data: null,
    wanted_while_last: { stream: 'MATCHES', id, seq: 1 },
    ...overrides,
  };
}
