/** A stack that has data for every page of the dashboard. */
import { expect, vi } from 'vitest';
import {
  comparisonCreatedSchema,
  examCreatedSchema,
  type MissionView,
  missionCreatedSchema,
  type Rating,
  tournamentCreatedSchema,
} from '#contracts';
import type { Arena } from '#harness/arena';
import type { StackOptions } from '#harness/stack';
import { KEY_VARIABLE, scriptedRoles } from '../../infra/cli/demo/scripted-roles.ts';

/** An opening that is past the end of the opening book, and late enough for the solver to be quick. */
const LATE_OPENING = [3, 3, 3, 3, 3, 2, 2, 4, 4, 2, 0, 4, 2, 5, 6, 4];
const WAIT = { timeout: 60_000, interval: 200 };

/** `walker` plays across the columns for a price, and `ponderer` never answers. */
export function populatedOptions(modelUrl: string): StackOptions {
  const roles = scriptedRoles('api', modelUrl, { price: { input: 3, output: 15 } }) as { agents: object };
  const agents = {
    ...roles.agents,
    walker: { kind: 'command', command: ['sh', 'walk.sh'], price: { call: 0.002 } },
    ponderer: { kind: 'command', command: ['sleep', '3600'], timeout_ms: 3_600_000 },
  };
  return {
    agents: JSON.stringify({ ...roles, agents }),
    files: { 'walk.sh': 'echo $(( $(echo "$AGORA_MOVES" | wc -c) / 4 % 7 ))' },
    env: { [KEY_VARIABLE]: 'dummy-key' },
    meeting: true,
    without: [],
  };
}

export interface Contents {
  gradedMatch: string;
  liveMatch: string;
  endedTournament: string;
  runningTournament: string;
  exam: string;
  comparison: string;
  endedMission: string;
  askingMission: string;
}

/** The stack's model must follow `scoutingScript`. */
export async function fill(api: Arena): Promise<Contents> {
  const created = async (path: string, body: object): Promise<unknown> => (await api.post(path, body)).json();
  const tournament = async (agents: string[]): Promise<string> =>
    tournamentCreatedSchema.parse(await created('/api/tournaments', { agents, pairs: 1, seed: 1 }))
      .tournament_id;
  const missionWhen = (id: string, holds: (view: MissionView) => boolean): Promise<MissionView> =>
    vi.waitUntil(async () => {
      const view = await api.json<MissionView>(`/api/missions/${id}`);
      return holds(view) && view;
    }, WAIT);
  const asking = async (goal: string): Promise<MissionView> => {
    const files = { 'games.csv': 'opponent,result\nperfect,loss\n' };
    const { missionId } = missionCreatedSchema.parse(await created('/api/missions', { goal, files }));
    return missionWhen(missionId, ({ questions }) => questions.length > 0);
  };

  const exam = examCreatedSchema.parse(
    await created('/api/exams', { agents: ['minimax', 'walker'], positions: 12, seed: 1 }),
  ).exam_id;
  const comparison = comparisonCreatedSchema.parse(
    await created('/api/comparisons', { agents: ['minimax', 'random'], seed: 1 }),
  ).comparison_id;
  const endedTournament = await tournament(['minimax', 'walker']);
  const { missionId: endedMission, questions } = await asking('Write a scouting report on minimax');
  const answer = { questionId: questions[0]?.questionId, answer: 'A club player.' };
  expect((await api.post(`/api/missions/${endedMission}/answer`, answer)).status).toBe(200);
  await missionWhen(endedMission, ({ status }) => status === 'completed');
  const gradedMatch = await api.start('minimax', 'greedy', { opening: LATE_OPENING });
  await api.graded(gradedMatch);
  await vi.waitUntil(async () => {
    const ratings = await api.json<Rating[]>(`/api/leaderboard?tournament=${endedTournament}`);
    return ratings[0]?.graded_games === 2;
  }, WAIT);
  return {
    gradedMatch,
    endedTournament,
    exam,
    comparison,
    endedMission,
    askingMission: (await asking('Find the openings in which minimax is weakest')).missionId,
    liveMatch: await api.start('ponderer', 'minimax', { opening: LATE_OPENING.slice(0, 8) }),
    runningTournament: await tournament(['ponderer', 'greedy', 'random']),
  };
}
