/** The running totals of one player. The order of additions does not matter, so each match can be added as it arrives. */
import { mapValues } from 'es-toolkit';
import { type AgentKind, type Blunder, type Spend, totalSpend } from '#contracts';
import { type Call, isReply, isUnmetered } from '../calls.ts';
import { type Choices, choicesOf } from './accuracy.ts';
import { worstOf } from './blunders.ts';
import { type Histogram, histogramOf } from './latency.ts';
import type { LevelCounts } from './tactics.ts';

type Usage = Record<
  | 'calls'
  | 'latencyMs'
  | 'replies'
  | 'unreadable'
  | 'cutOff'
  | 'columnFull'
  | 'metered'
  | 'unmetered'
  | 'inputTokens'
  | 'outputTokens',
  number
>;

const TOKEN_PARTS = ['cached_input', 'cache_write', 'reasoning'] as const;
/** Totals of the optional kinds of token, such as reasoning. A kind that no call has reported is absent: unknown, not zero. */
type TokenParts = Partial<Record<(typeof TOKEN_PARTS)[number], number>>;

/** A player's games under one agent id. */
interface Appearance {
  agent: string;
  kind: AgentKind;
  games: number;
  /** The sort key: the start time and id of the latest match. */
  when: string;
}

export interface Tally {
  /** The agent ids under which the player has played, latest first. */
  appearances: Appearance[];
  games: number;
  ownTableGames: number;
  graded: number;
  gradedWithLevels: number;
  forfeits: number;
  /** The games that ended without a forfeit, and the player's moves in those games. */
  playedOut: Record<'games' | 'moves', number>;
  usage: Usage;
  tokenParts: TokenParts;
  spend: Spend;
  latencies: Histogram;
  choices: Choices;
  /** The part of `choices` that counts in tactical accuracy. */
  tactics: Choices;
  levels: LevelCounts;
  blunders: Blunder[];
}

export const EMPTY_TALLY: Tally = {
  appearances: [],
  games: 0,
  ownTableGames: 0,
  graded: 0,
  gradedWithLevels: 0,
  forfeits: 0,
  playedOut: { games: 0, moves: 0 },
  ...tallyOfCalls([]),
  choices: choicesOf([]),
  tactics: choicesOf([]),
  levels: {},
  blunders: [],
};

export function tallyOfCalls(
  calls: readonly Call[],
): Pick<Tally, 'usage' | 'tokenParts' | 'spend' | 'latencies'> {
  const sum = (figure: (call: Call) => number | boolean): number =>
    calls.reduce((total, call) => total + Number(figure(call)), 0);
  return {
    usage: {
      calls: calls.length,
      latencyMs: Math.round(sum((call) => call.latency_ms)),
      replies: sum(isReply),
      unreadable: sum((call) => call.outcome === 'invalid_reply' && call.cause !== 'token_limit'),
      cutOff: sum((call) => call.outcome === 'invalid_reply' && call.cause === 'token_limit'),
      columnFull: sum((call) => call.outcome === 'column_full'),
      metered: sum((call) => call.tokens !== null),
      unmetered: sum(isUnmetered),
      inputTokens: sum((call) => call.tokens?.input ?? 0),
      outputTokens: sum((call) => call.tokens?.output ?? 0),
    },
    tokenParts: Object.fromEntries(
      TOKEN_PARTS.filter((part) => calls.some(({ tokens }) => tokens?.[part] !== undefined)).map((part) => [
        part,
        sum(({ tokens }) => tokens?.[part] ?? 0),
      ]),
    ),
    spend: totalSpend(...calls.map((call) => call.spend)),
    latencies: histogramOf(calls.filter(isReply).map((call) => call.latency_ms)),
  };
}

export function addTallies(a: Tally, b: Tally): Tally {
  return {
    appearances: addAppearances([...a.appearances, ...b.appearances]),
    games: a.games + b.games,
    ownTableGames: a.ownTableGames + b.ownTableGames,
    graded: a.graded + b.graded,
    gradedWithLevels: a.gradedWithLevels + b.gradedWithLevels,
    forfeits: a.forfeits + b.forfeits,
    playedOut: addCounts(a.playedOut, b.playedOut),
    usage: addCounts(a.usage, b.usage),
    tokenParts: addCounts<string>(a.tokenParts, b.tokenParts),
    spend: totalSpend(a.spend, b.spend),
    latencies: addCounts(a.latencies, b.latencies),
    choices: addCounts(a.choices, b.choices),
    tactics: addCounts(a.tactics, b.tactics),
    levels: addCounts(a.levels, b.levels),
    blunders: b.blunders.length > 0 ? worstOf([...a.blunders, ...b.blunders]) : a.blunders,
  };
}

/** The tally that undoes this one when added. Blunders cannot be undone so: see `replaceBlunders`. */
export function negatedTally({ appearances, blunders, ...counts }: Tally): Tally {
  return {
    ...negated(counts),
    appearances: appearances.map((appearance) => ({ ...appearance, games: -appearance.games })),
    blunders: [],
  };
}

function addAppearances(appearances: Appearance[]): Appearance[] {
  const byAgent = new Map<string, Appearance>();
  for (const next of appearances.sort((one, other) => other.when.localeCompare(one.when))) {
    const latest = byAgent.get(next.agent);
    byAgent.set(next.agent, latest ? { ...latest, games: latest.games + next.games } : next);
  }
  return [...byAgent.values()].filter(({ games }) => games !== 0);
}

interface Counts {
  [name: string]: number | undefined | Counts;
}

export function negated<Value extends Counts>(counts: Value): Value {
  return mapValues(counts, (count) =>
    typeof count === 'object' ? negated(count) : 0 - Number(count ?? 0),
  ) as Value;
}

export function addCounts<Key extends string>(
  a: Record<Key, number>,
  b: Record<Key, number>,
): Record<Key, number> {
  const total = { ...a };
  for (const key in b) total[key] = (total[key] ?? 0) + b[key];
  return total;
}
