import { afterAll, beforeAll, expect, test } from 'vitest';
import { OWN_TABLE_NOTE, UNRATED_REASONS } from '#contracts';
import { Arena } from '#harness/arena';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { Tournament } from '#harness/tournaments';

const AGENTS = `
agents:
  left: { kind: command, command: [echo, "0"] }
  twin: { kind: command, command: [echo, "0"], timeout_ms: 5000 }
`;

let stack: LightStack;
let arena: Arena;

beforeAll(async () => {
  stack = await startLightStack({ agents: AGENTS, without: ['mongodb', 'analyst'] });
  arena = new Arena(stack.url);
});

afterAll(() => stack?.stop());

test.each([
  [{}, undefined],
  [{ opening: [], rated: true }, undefined],
  [{ opening: [1, 1, 2, 2, 3, 3], rated: true }, UNRATED_REASONS.opening],
  [{ move_timeout_ms: 100 }, UNRATED_REASONS.timeout],
  [{ rated: false }, UNRATED_REASONS.asked],
])('a match on the terms %j says why it is unrated', async (terms, reason) => {
  const { rated, unrated_reason } = await arena.play('greedy', 'random', terms);
  expect([rated, unrated_reason]).toEqual([reason === undefined, reason]);
});

test('`agora play --unrated` says so', async () => {
  expect((await stack.agora('play', 'greedy', 'random', '--unrated')).stdout).toContain(
    `Unrated. ${UNRATED_REASONS.asked}`,
  );
});

test.each(['/api/tournaments', '/api/tournaments/estimate'])(
  '%s refuses two ids of one configuration',
  async (path) => {
    const response = await arena.post(path, { agents: ['left', 'random', 'twin'], pairs: 1 });
    expect(await response.json()).toMatchObject({
      status: 400,
      detail: expect.stringContaining('"left" and "twin" have the same configuration'),
    });
  },
);

test.each([
  [4999, true],
  [60_000, false],
])('a tournament with %i ms a move has own_table_only %s', async (move_timeout_ms, expected) => {
  const tournament = await Tournament.start(arena, { agents: ['twin', 'random'], pairs: 1, move_timeout_ms });
  expect((await tournament.until({ status: 'finished' })).own_table_only).toBe(expected);
  const { stdout } = await stack.agora('tournament', 'follow', tournament.id);
  expect(stdout.includes(OWN_TABLE_NOTE)).toBe(expected);
});

test('the table at the end says that accuracy is provisional while games are ungraded', async () => {
  const { stdout } = await stack.agora(
    'tournament',
    'greedy',
    'random',
    'minimax',
    '--gauntlet',
    '--pairs',
    '2',
  );
  expect(stdout).toMatch(/^greedy (lost to|tied with|beat) /m);
  expect(stdout).toContain('* marks provisional accuracy');
  expect(stdout).not.toContain('This table rests on');
});
