/** Fills a home through the HTTP API. Answers are not parsed, since this release's schemas need not fit another's. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { vi } from 'vitest';
import type { KeyCreated, MatchDetail, MissionView, StartResponse, TournamentView } from '#contracts';
import { Arena } from '#harness/arena';
import type { Sandbox } from '#harness/sandbox';
import { Tournament } from '#harness/tournaments';

export const TOKEN = 'the-operator-token-of-the-upgrade-tests';

export const CHAT_PATH = '/api/rooms/town-square/messages';

export interface A2aTask {
  id: string;
  status: { state: string };
}

export interface Contents {
  key: KeyCreated;
  matchIds: string[];
  tournamentId: string;
  /** The mission's id, which is also that of the A2A task that started it. */
  missionId: string;
  /** An A2A task, and its match, that waits for the caller's move. */
  playTaskId: string;
  chatTaskId: string;
  /** A match that waits for a person's first move, with the token of that seat. */
  seated: StartResponse;
  backup: string;
  /** What the release answered at each of these paths, none of which changes until somebody acts. */
  answers: Record<string, unknown>;
  /** What was heard in the Town Square. */
  chat: unknown[];
}

export function clientOf(url: string, token: string = TOKEN): Arena {
  return new Arena(url, { authorization: `Bearer ${token}`, 'a2a-version': '1.0' });
}

export async function callA2a(client: Arena, method: string, params: object): Promise<A2aTask> {
  const response = await client.post('/a2a', { jsonrpc: '2.0', id: 1, method, params });
  const answer = (await response.json()) as { result?: A2aTask & { task?: A2aTask } };
  if (!answer.result) throw new Error(`${method} failed: ${JSON.stringify(answer)}`);
  return answer.result.task ?? answer.result;
}

export function sendA2a(client: Arena, parts: object[], taskId?: string): Promise<A2aTask> {
  const message = { messageId: randomUUID(), role: 'ROLE_USER', parts, taskId };
  return callA2a(client, 'SendMessage', { message });
}

async function until<Body>(client: Arena, path: string, isDone: (body: Body) => unknown): Promise<void> {
  await vi.waitUntil(() => client.json<Body>(path).then(isDone), { timeout: 120_000, interval: 200 });
}

/** Fills a running stack with sample data. `holdModel` must make the agent named `model` stop answering. */
export async function fillHome({ url, dir, agora }: Sandbox, holdModel: () => void): Promise<Contents> {
  const operator = clientOf(url);
  const terms = { name: 'guest', scopes: ['chat', 'play', 'missions'], budget_usd: 20 };
  const key = (await (await operator.post('/api/keys', terms)).json()) as KeyCreated;
  const guest = clientOf(url, key.key);

  const matchIds = [await operator.start('model', 'bot'), await operator.start('greedy', 'minimax')];
  for (const id of matchIds) {
    await operator.watch(id);
    await until<MatchDetail>(operator, `/api/history/${id}`, ({ values }) => values);
  }
  const said = await sendA2a(guest, [{ data: { skill: 'say', text: 'Hello, square', seconds: 0 } }]);
  const file = { raw: Buffer.from('a,b\n1,2\n').toString('base64'), filename: 'data.csv' };
  const mission = await sendA2a(guest, [{ data: { skill: 'mission', goal: 'Write a report.' } }, file]);
  const missionPath = `/api/missions/${mission.id}`;
  await until<MissionView>(
    operator,
    missionPath,
    ({ questions, agents }) => questions.length > 0 && agents.every(({ runnerId }) => runnerId === null),
  );

  holdModel();
  const tournament = await Tournament.start(operator, { agents: ['bot', 'greedy', 'model'], pairs: 1 });
  await until<TournamentView>(operator, `/api/tournaments/${tournament.id}`, async () => {
    const matches = await tournament.matches();
    return matches.length === 6 && matches.filter(({ status }) => status === 'finished').length === 2;
  });
  const play = await sendA2a(guest, [{ data: { skill: 'play', opponent: 'greedy' } }]);
  const started = await operator.post('/api/game/start', { agent_a: 'human', agent_b: 'random' });
  const seated = (await started.json()) as StartResponse;

  const paths = [
    ...matchIds.map((id) => `/api/history/${id}`),
    ...['', '/messages', '/files', '/checkpoints'].map((rest) => missionPath + rest),
    '/api/keys',
  ];
  const answers = Object.fromEntries(
    await Promise.all(paths.map(async (path) => [path, await operator.json(path)])),
  );
  const chat = await operator.json<unknown[]>(CHAT_PATH);
  const backup = join(dir, 'released.tar.gz');
  const saved = await agora('backup', backup);
  if (saved.exitCode !== 0) throw new Error(`The backup failed: ${saved.stderr}`);
  return {
    key,
    matchIds,
    tournamentId: tournament.id,
    missionId: mission.id,
    chatTaskId: said.id,
    chat,
    seated,
    playTaskId: play.id,
    backup,
    answers,
  };
}
