/** Creates real matches, missions and so on, so that a request that names them reaches its handler. */
import type { Stack } from './stack.ts';
import { TOKEN } from './stack.ts';
import type { Json, Known } from './values.ts';

const TOURNAMENT = { agents: ['random', 'greedy'], pairs: 1, concurrency: 1 };
const COMPARISON = { agents: TOURNAMENT.agents, positions: 2 };
const FILES = { 'notes.md': 'One\nTwo', 'data/a.csv': '1,2' };

const ANYWHERE: Known = {
  agent: ['random'],
  agent_a: ['human'],
  agent_b: ['human', 'random'],
  agents: [TOURNAMENT.agents],
  opening: [[], [3, 3]],
  ply: [0],
  token: [TOKEN],
  after: ['0'],
  '*': ['notes.md'],
  path: ['data'],
  files: [FILES, [{ path: 'b.bin', content: 'AAEC', encoding: 'base64' }]],
};

export async function newMatch({ ok }: Stack): Promise<Known> {
  const { game_id, seat_tokens } = await ok('POST /api/game/start', { agent_a: 'human', agent_b: 'human' });
  return { id: [game_id], seat_token: [seat_tokens.X] };
}

export async function newMission(stack: Stack): Promise<Known> {
  const { missionId } = await stack.ok('POST /api/missions', { goal: 'Scout', files: FILES });
  return joinMission(stack, missionId, 'specialist');
}

/** Adds a task and an outside worker. */
export async function joinMission({ ok }: Stack, missionId: string, type: string): Promise<Known> {
  const { taskId } = await ok('POST /tasks', { title: 'Count', description: 'The wins', missionId });
  const { agentId, agentToken } = await ok('POST /api/squad/agents', { type, missionId });
  const tasks = { taskId: [taskId], parentTaskId: [taskId], dependsOn: [[], [taskId]] };
  return { id: [missionId], missionId: [missionId], agentId: [agentId], agentToken: [agentToken], ...tasks };
}

/** Plays a tournament and starts a mission, and returns their ids and other values for requests to refer to. */
export async function pastThings(
  stack: Stack,
  until: (condition: () => Promise<Json>) => Promise<Json>,
): Promise<Known> {
  const { ok } = stack;
  const { tournament_id } = await ok('POST /api/tournaments', TOURNAMENT);
  const [match] = await until(async () => {
    const played = await ok('GET /api/history?status=finished');
    return played.length === 2 && played;
  });
  const mission = await newMission(stack);
  return {
    ...ANYWHERE,
    ...mission,
    matchId: [match.id],
    tournament: [tournament_id],
    config_id: [match.agent_a === 'random' ? match.config_a : match.config_b],
    topics: [
      `match:${match.id}`,
      `tournament:${tournament_id}`,
      `mission:${mission.id}`,
      'matches',
      'missions',
    ],
  };
}

/** Real values for a route's parameters. Most routes that write get a new match, mission or key to change. */
export async function thingsFor(stack: Stack, past: Known, method: string, path: string): Promise<Known> {
  const under = (...prefixes: string[]): boolean => prefixes.some((prefix) => path.startsWith(prefix));
  const isRead = method === 'GET';
  if (under('/api/analysis')) return { moves: ['3,3'], distance: ['false'] };
  if (under('/api/history/')) return { id: past.matchId! };
  if (under('/api/game/{')) return { ...past, ...(isRead ? { id: past.matchId! } : await newMatch(stack)) };
  if (under('/api/keys/')) return { id: [(await stack.ok('POST /api/keys')).id] };
  if (under('/api/exams/{', '/api/comparisons/{')) {
    // A comparison's id is also that of its exam.
    const { comparison_id } = await stack.ok('POST /api/comparisons', COMPARISON);
    return { id: [comparison_id], agent: ['random'], differs_from: ['greedy'], number: [0] };
  }
  if (under('/api/tournaments/{')) {
    if (isRead) return { id: past.tournament! };
    const { tournament_id } = await stack.ok('POST /api/tournaments', { ...TOURNAMENT, max_calls: 1 });
    return { id: [tournament_id] };
  }
  const things = {
    ...past,
    ...(!isRead && under('/api/missions/', '/api/squad/', '/tasks') && (await newMission(stack))),
  };
  if (!under('/api/squad/agents/')) return things;
  const hosted = await stack.ok('POST /api/squad/agents', {
    type: 'specialist',
    hosted: true,
    missionId: things.missionId![0],
  });
  return { id: [hosted.agentId] };
}
