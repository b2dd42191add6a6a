import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { z } from 'zod';
import { matchDetailSchema } from '#contracts';
import { MOCK_TOKENS, type ModelApi, startModelApi } from '#harness/model-api';
import { type Stack, startStack } from '#harness/stack';
import { findProgram } from '../../../process/index.ts';
import { CLI_NAMES, type CliName } from './index.ts';
import { createUser, KEY_VARIABLES, PINNED_BIN, PLANTED, type User } from './testing/real-clis.ts';

const apis = new Map<CliName, ModelApi>();
let user: User;
let stack: Stack;

beforeAll(async () => {
  const agents: Record<string, object> = { sixes: { kind: 'command', command: ['echo', '6'] } };
  for (const cli of CLI_NAMES) {
    const api = await startModelApi(() => ({ text: 'I play column 2.' }));
    apis.set(cli, api);
    agents[`my-${cli}`] = { kind: 'cli', cli, env: KEY_VARIABLES[cli](api.url) };
  }
  user = createUser(apis.get('claude')!.url);
  for (const cli of CLI_NAMES) expect(await findProgram(cli, '/', user.env.PATH)).toBe(join(PINNED_BIN, cli));
  stack = await startStack({ agents: stringify({ agents }), env: user.env, without: ['mongodb', 'analyst'] });
});

afterAll(async () => {
  await stack?.stop();
  await Promise.all([...apis.values()].map((api) => api.stop()));
});

async function request(path: string, body?: object): Promise<unknown> {
  const post = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  return (await fetch(`${stack.url}${path}`, body && post)).json();
}

test.each(CLI_NAMES)(
  '%s plays a whole match, which history keeps with its tokens',
  { timeout: 150_000 },
  async (cli) => {
    const agent = `my-${cli}`;
    await expect.poll(() => request('/api/agents')).toContain(agent);
    const started = await request('/api/game/start', { agent_a: agent, agent_b: 'sixes' });
    const path = `/api/history/${z.object({ game_id: z.string() }).parse(started).game_id}`;
    await expect
      .poll(() => request(path), { timeout: 120_000, interval: 200 })
      .toMatchObject({ status: 'finished' });

    const match = matchDetailSchema.parse(await request(path));
    expect(match).toMatchObject({
      winner: agent,
      reason: 'connect_four',
      rated: true,
      moves: [2, 6, 2, 6, 2, 6, 2],
    });
    const attempts = match.turns.filter((turn) => turn.agent === agent).flatMap((turn) => turn.attempts);
    expect(attempts).toMatchObject(Array(4).fill({ reply: 'I play column 2.', tokens: MOCK_TOKENS }));

    const { calls } = apis.get(cli)!;
    expect(calls).toMatchObject(Array(4).fill({ tools: [] }));
    for (const [index, { prompt }] of attempts.entries()) {
      expect(calls[index]?.body).toContain(JSON.stringify(prompt?.trim()).slice(1, -1));
    }
    expect(JSON.stringify(calls)).not.toContain(PLANTED);
    expect(existsSync(user.trace)).toBe(false);
  },
);
