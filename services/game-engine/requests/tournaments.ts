import {
  accept,
  planTournament,
  type Result,
  type ResumeRequest,
  refuse,
  snapshotOf,
  type TournamentCreated,
  type TournamentRequest,
  type TournamentState,
  unknownTournament,
} from '#contracts';
import { packageVersion } from '#kit';
import type { Engine } from '../engine.ts';
import { capReached } from '../studies/caps.ts';
import { pricedAmong, randomSeed } from '../studies/study.ts';
import { commit, runningMatchesOf } from '../tournaments/commit.ts';
import { withRunningSpend } from '../tournaments/results.ts';
import { open, type TournamentCommand } from '../tournaments/rules.ts';

export async function startTournament(
  { tournaments, roster, log, capacity }: Engine,
  tournament_id: string,
  request: TournamentRequest,
  margin?: number,
): Promise<Result<TournamentCreated>> {
  if (await tournaments.last(tournament_id)) return accept({ tournament_id });
  if (margin !== undefined && request.agents.length !== 2)
    return refuse(400, 'A comparison takes two agents.');
  const announcements = await roster.values();
  const plan = planTournament(request, announcements);
  if (!plan.ok) return plan;
  const seeded = { ...request, margin, seed: request.seed ?? randomSeed() };
  const begun = await capacity.admitTournament(async () => {
    const snapshot = snapshotOf(plan.value.agents, announcements, packageVersion, request.move_timeout_ms);
    const started = open(tournament_id, seeded, plan.value, new Date().toISOString(), snapshot);
    if (await tournaments.append(tournament_id, started, 0))
      log.info({ tournament_id, agents: request.agents }, 'Tournament started');
  });
  return begun.ok ? accept({ tournament_id }) : begun;
}

export async function steerTournament(
  engine: Engine,
  id: string,
  action: 'pause' | 'resume' | 'cancel',
  limits: ResumeRequest,
): Promise<Result<null>> {
  const last = await engine.tournaments.last(id);
  if (!last) return unknownTournament(id);
  const command = action === 'resume' ? await resumption(engine, last.event.data, limits) : { type: action };
  const committed = await commit(engine, id, command);
  return committed.ok ? accept(null) : committed;
}

async function resumption(
  engine: Engine,
  state: TournamentState,
  limits: ResumeRequest,
): Promise<TournamentCommand> {
  return {
    type: 'resume',
    limits,
    running: await runningMatchesOf(engine, state),
    newlyPriced: pricedAmong(state.entrants, await engine.roster.values()),
  };
}

/** Whether a paid call is allowed now. Pauses the tournament at a cap. Reads the spend from the logs, never a cache. */
export async function mayCall(engine: Engine, id: string): Promise<Result<boolean>> {
  const state = (await engine.tournaments.last(id))?.event.data;
  if (state?.status !== 'running') return accept(false);
  if (state.max_cost_usd === null && state.max_calls === null) return accept(true);
  const running = await runningMatchesOf(engine, state);
  if (!capReached(withRunningSpend(state, running))) return accept(true);
  await commit(engine, id, { type: 'halt-at-cap', running });
  return accept(false);
}
