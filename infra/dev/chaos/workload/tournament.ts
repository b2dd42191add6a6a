/** One tournament under a cap on cost, which is raised a little whenever it is reached. */
import { hasEnded, type TournamentView, tournamentCreatedSchema, tournamentViewSchema } from '#contracts';
import { pause } from '#kit';
import { ENTRANTS, TOURNAMENT_ACCOUNT, usdFor } from './agents.ts';
import type { ClientContext } from './context.ts';

const CONCURRENCY = 2;
/** The first cost cap, in calls. It is less than the two shortest games need, so it is always reached. */
const FIRST_CAP_CALLS = 3;
const RAISE_BY_CALLS = 20;
/** The raise after the last fault. It covers the whole tournament, since each resume takes some seconds. */
const LAST_RAISE_BY_CALLS = 10_000;
const LOOK_EVERY_MS = 500;

export async function runTournament(context: ClientContext, pairs: number): Promise<void> {
  const { gateways, journal, random, faultsOver, signal } = context;
  let capCalls = 0;
  const raiseCap = (calls: number): { max_cost_usd: number } => {
    capCalls += calls;
    const budget = { at: Date.now(), calls: capCalls, underWay: CONCURRENCY };
    journal.budgets.push({ account: TOURNAMENT_ACCOUNT, ...budget });
    return { max_cost_usd: usdFor(capCalls) };
  };
  const seed = random.between(0, 999_999);
  const request = { agents: ENTRANTS, pairs, seed, concurrency: CONCURRENCY, ...raiseCap(FIRST_CAP_CALLS) };
  const answers = await gateways.createTwice('/api/tournaments', request, tournamentCreatedSchema);
  for (const { tournament_id } of answers)
    journal.acknowledged.push({ kind: 'tournament', intent: String(seed), value: tournament_id });

  const path = `/api/tournaments/${answers[0].tournament_id}`;
  const look = (): Promise<TournamentView> =>
    gateways.persist(path, (api) => api.get(path, tournamentViewSchema));
  let view = await look();
  for (; !hasEnded(view); view = await look()) {
    if (view.status === 'paused') {
      const limits = raiseCap(faultsOver.aborted ? LAST_RAISE_BY_CALLS : RAISE_BY_CALLS);
      await gateways.command(`${path}/resume`, limits, tournamentViewSchema);
    }
    await pause(LOOK_EVERY_MS, signal);
  }
  journal.endings.push({ kind: 'tournament', id: view.id, state: view.status });
  // Cancel the finished tournament, which must change nothing.
  await gateways.command(`${path}/cancel`, {}, tournamentViewSchema);
}
