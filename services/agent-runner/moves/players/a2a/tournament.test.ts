import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { RosterEntry } from '#contracts';
import { Arena } from '#harness/arena';
import { scratchFolder } from '#harness/run';
import { Tournament } from '#harness/tournaments';
import { gameEngine } from '../../../../game-engine/app.ts';
import { gateway } from '../../../../gateway/app.ts';
import { history } from '../../../../history/app.ts';
import { startHarness } from '../../../../history/testing/harness.ts';
import { agentRunner } from '../../../app.ts';
import { startCurrentAgent, startOldAgent } from './testing/sdk-agents.ts';

test('remote agents of both versions play a tournament, and are rated and exported like any other', async () => {
  const [harness, modern, older] = await Promise.all([startHarness(), startCurrentAgent(), startOldAgent()]);
  const AGORA_CONFIG = join(scratchFolder('a2a'), 'agora.yaml');
  const agents = {
    modern: { kind: 'a2a', url: modern.url },
    older: { kind: 'a2a', url: older.url, price: { call: 0.25 } },
  };
  await writeFile(AGORA_CONFIG, JSON.stringify({ agents }));
  const env = { AGORA_SERVICES: 'gateway,game-engine,agent-runner,history', AGORA_DETECT_CLIS: 'false' };
  const [url] = await Promise.all([
    harness.serve(gateway, env),
    harness.run(gameEngine, env),
    harness.run(history, env),
    harness.run(agentRunner, { ...env, AGORA_CONFIG }),
  ]);
  const arena = new Arena(url);
  await expect.poll(async () => (await arena.get('/readyz')).status).toBe(200);
  await expect.poll(() => arena.json('/api/agents')).toContain('modern');
  const roster = await arena.json<RosterEntry[]>('/api/roster');
  const remotes = roster.filter(({ kind }) => kind === 'a2a');
  expect(remotes).toMatchObject([
    { id: 'modern', has_price: false },
    { id: 'older', has_price: true },
  ]);

  const tournament = await Tournament.start(arena, {
    agents: ['modern', 'older', 'greedy'],
    pairs: 1,
    seed: 1,
  });
  await tournament.until({ status: 'finished', played: 6 });
  await expect.poll(async () => (await tournament.matches()).filter(({ rated }) => rated)).toHaveLength(6);
  const matches = await tournament.matches();
  expect(matches.filter(({ reason }) => reason !== 'connect_four' && reason !== 'draw')).toEqual([]);
  expect(new Set(modern.turns.map(({ contextId }) => contextId)).size).toBe(4);

  const rated = remotes.map(({ id, config_id }) =>
    expect.objectContaining({ agent: id, config_id, kind: 'a2a', games: 4 }),
  );
  await expect.poll(() => arena.json('/api/leaderboard')).toEqual(expect.arrayContaining(rated));

  const duel = matches.find(({ agent_a, agent_b }) => agent_a === 'modern' && agent_b === 'older');
  expect(duel).toMatchObject({ kind_a: 'a2a', config_a: remotes[0]?.config_id });
  expect(modern.turns).toContainEqual(expect.objectContaining({ match_id: duel?.id, side: 'X' }));
  const { turns } = await arena.detail(duel?.id ?? '');
  const costs = turns.flatMap(({ player, attempts }) =>
    attempts.map(({ cost_usd }) => `${player} ${cost_usd}`),
  );
  expect(new Set(costs)).toEqual(new Set(['X null', 'O 0.25']));

  const exported = await (await arena.get('/api/export?rows=matches&format=jsonl')).text();
  const row = exported.split('\n').find((line) => line.includes(duel?.id ?? ''));
  expect(row).toContain(remotes[1]?.config_id);
  expect(row).toContain('"a2a"');
});
