/** A tournament's standings, and the sentence that sums them up. */
import { z } from 'zod';
import { agentIdSchema, agentKindSchema, configIdSchema } from '../agents/agents.ts';
import { spendSchema } from '../agents/spend.ts';
import type { MatchState } from '../match/match.ts';
import { verdictText } from '../study/comparison.ts';
import { spendBy } from './cost.ts';
import type { Entrant, TournamentState } from './tournament.ts';

export const standingSchema = z.object({
  rank: z
    .int()
    .nullable()
    .describe(
      "By `score`, and shared in a tie. A gauntlet's challenger is behind those that beat it. Null before its first result.",
    ),
  agent: agentIdSchema,
  config_id: configIdSchema,
  kind: agentKindSchema,
  games: z.int(),
  wins: z.int(),
  draws: z.int(),
  losses: z.int(),
  points: z.number().describe('1 for a win and a half for a draw.'),
  score: z.number().nullable().describe('Points for each game.'),
  spend: spendSchema,
});
export type Standing = z.infer<typeof standingSchema>;

const EVEN_SCORE = 0.5;
const MAX_NAMES = 3;
const NAMES = new Intl.ListFormat('en-GB');

/** One row for each entrant, with its rank, results and spend, best first. */
export function standingsOf(state: TournamentState, running: readonly MatchState[]): Standing[] {
  const rows = state.entrants.map((entrant, index) => {
    const record = recordOf(state, entrant, index);
    // A gauntlet's other scores are all against the challenger, so the challenger is ranked as if it scored 50%.
    const isChallenger = state.format === 'gauntlet' && index === 0;
    const merit = record.score === null ? -1 : isChallenger ? EVEN_SCORE : record.score;
    return { ...record, spend: spendBy(entrant, running), merit };
  });
  return rows
    .toSorted((a, b) => b.merit - a.merit || b.wins - a.wins || a.agent.localeCompare(b.agent))
    .map(({ merit, ...row }) => ({
      ...row,
      rank: row.score === null ? null : 1 + rows.filter((other) => other.merit > merit).length,
    }));
}

function recordOf(
  { pairings }: TournamentState,
  { id: agent, config_id, kind }: Entrant,
  index: number,
): Omit<Standing, 'rank' | 'spend'> {
  let [wins, draws, losses] = [0, 0, 0];
  for (const pairing of pairings.filter(({ a, b }) => a === index || b === index)) {
    wins += pairing.a === index ? pairing.wins_a : pairing.wins_b;
    losses += pairing.a === index ? pairing.wins_b : pairing.wins_a;
    draws += pairing.draws;
  }
  const games = wins + draws + losses;
  const points = wins + draws / 2;
  return {
    agent,
    config_id,
    kind,
    games,
    wins,
    draws,
    losses,
    points,
    score: games > 0 ? points / games : null,
  };
}

/** One sentence on who leads or won, or null before the first result. "Won" needs a round robin with no game missing. */
export function headlineOf(state: TournamentState, standings: readonly Standing[]): string | null {
  const leaders = standings.filter(({ rank }) => rank === 1);
  if (leaders.length === 0) return null;
  // A comparison's headline is its verdict, because a lead in points may be chance.
  if (state.comparison)
    return verdictText(
      state.comparison.verdict,
      state.entrants.map(({ id }) => id),
    );
  if (state.format === 'gauntlet') return gauntletHeadline(state, standings);
  if (leaders.length > 1) return `${namesOf(leaders)} share first place`;
  const finished = state.given_up > 0 ? 'has the best score, with games missing' : 'won';
  return `${namesOf(leaders)} ${{ running: 'leads', paused: 'leads', finished, cancelled: 'led' }[state.status]}`;
}

/** In a gauntlet the other agents never meet, so the headline gives only the challenger's results. */
function gauntletHeadline({ entrants, status }: TournamentState, standings: readonly Standing[]): string {
  const challenger = entrants[0]?.id;
  const soFar = ['trails', 'is level with', 'leads'];
  const verbs = {
    running: soFar,
    paused: soFar,
    finished: ['lost to', 'tied with', 'beat'],
    cancelled: ['trailed', 'was level with', 'led'],
  }[status];
  const met = standings.filter(({ agent, games }) => agent !== challenger && games > 0);
  const clauses = verbs.flatMap((verb, index) => {
    const opponents = met.filter(({ wins, losses }) => Math.sign(losses - wins) === index - 1);
    return opponents.length > 0 ? `${verb} ${namesOf(opponents)}` : [];
  });
  return `${challenger} ${clauses.join('; ')}`;
}

function namesOf(standings: readonly Standing[]): string {
  return standings.length > MAX_NAMES
    ? `${standings.length} agents`
    : NAMES.format(standings.map(({ agent }) => agent));
}
