import { type Announcement, findPlayable, type KnownAgent, type RosterEntry } from '../agents/agents.ts';
import { accept, type Result, refuse } from '../bus/problem.ts';
import { MAX_TOURNAMENT_MATCHES, type Pairing, type TournamentRequest } from './tournament.ts';
import { totalGames } from './view.ts';

export interface TournamentPlan {
  agents: RosterEntry[];
  pairings: Pairing[];
}

/** Who would play whom, or why the tournament cannot start. */
export function planTournament(
  request: TournamentRequest,
  announcements: readonly Announcement[],
): Result<TournamentPlan> {
  const found = findEntrants(request, announcements, {
    human: 'cannot enter a tournament, because its matches are unrated',
    twins: 'their games could not be rated',
  });
  if (!found.ok) return found;
  const agents = found.value;
  const pairings = agents
    .flatMap((_, a) => agents.map((_, b) => ({ a, b, begun: 0, wins_a: 0, wins_b: 0, draws: 0 })))
    .filter(({ a, b }) => a < b && (request.format !== 'gauntlet' || a === 0))
    .sort((one, other) => circleRoundOf(one, agents.length) - circleRoundOf(other, agents.length));
  const matches = totalGames({ pairings, pairs: request.pairs });
  if (matches > MAX_TOURNAMENT_MATCHES) {
    const most = Math.floor(MAX_TOURNAMENT_MATCHES / (2 * pairings.length));
    return refuse(
      400,
      `That is ${matches} matches, and a tournament has at most ${MAX_TOURNAMENT_MATCHES}. With these agents, pairs may be up to ${most}.`,
    );
  }
  return accept({ agents, pairings });
}

/** The agents of a tournament or an exam, or why they cannot enter. `why` words the refusals that differ. */
export function findEntrants(
  request: Pick<TournamentRequest, 'agents' | 'max_cost_usd'>,
  announcements: readonly Announcement[],
  why: { human: string; twins: string },
): Result<KnownAgent[]> {
  const agents: KnownAgent[] = [];
  for (const id of request.agents) {
    const found = findPlayable(id, announcements);
    if (!found.ok) return found;
    if (found.value.kind === 'human') return refuse(400, `"human" ${why.human}.`);
    const twin = agents.find(({ config_id }) => config_id === found.value.config_id);
    if (twin?.id === id) return refuse(400, `"${id}" is named twice.`);
    if (twin) {
      return refuse(
        400,
        `"${twin.id}" and "${id}" have the same configuration (config_id ${twin.config_id}), so they are one player and ${why.twins}. Leave one out, or change its model, prompt or settings.`,
      );
    }
    agents.push(found.value);
  }
  const uncappable = request.max_cost_usd ? whyUncappable(agents) : null;
  return uncappable ? refuse(400, uncappable) : accept(agents);
}

/** Whether an agent gets less time than its own timeout. Such games stay off the overall leaderboard. */
export function isOwnTableOnly({ move_timeout_ms }: TournamentRequest, { agents }: TournamentPlan): boolean {
  return move_timeout_ms !== undefined && agents.some(({ timeout_ms }) => move_timeout_ms < timeout_ms);
}

/** A pairing's round by the circle method. No agent plays twice in a round, which spreads load over providers. */
function circleRoundOf({ a, b }: Pairing, agents: number): number {
  const seats = agents % 2 === 1 ? agents : agents - 1;
  // With an even number, the last agent stays in the middle and meets whoever would sit the round out.
  return (a + (b === seats ? a : b) + seats - 1) % seats;
}

/** Why `max_cost_usd` cannot be enforced for these agents, or null if it can. */
export function whyUncappable(agents: readonly { id: string; has_price: boolean }[]): string | null {
  const unpriced = agents.filter((agent) => !agent.has_price).map(({ id }) => id);
  return unpriced.length === 0 ? null : `${priceNeeded('max_cost_usd', unpriced)} Or use max_calls instead.`;
}

/** Says that a setting needs these agents' prices, and how to give them. */
export function priceNeeded(setting: string, agents: readonly string[]): string {
  return (
    `${setting} needs a price for ${agents.map((id) => `"${id}"`).join(', ')}. In agora.yaml, add "price: { input: 3, output: 15 }" ` +
    '(dollars for a million tokens) or "price: { call: 0.01 }" (0 if it is free) to each.'
  );
}
