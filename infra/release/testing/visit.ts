import { expect } from 'vitest';
import { type Game, gameSchema, matchDetailSchema } from '#contracts';

/** Runs an `agora` command against the stack under test, and gives its stdout. */
export type Agora = (...args: string[]) => Promise<string>;

export async function expectDashboard(url: string): Promise<void> {
  const page = await (await fetch(url, { headers: { accept: 'text/html' } })).text();
  const script = /<script[^>]* src="([^"]+)"/.exec(page)?.[1];
  expect(script, page).toBeDefined();
  const response = await fetch(new URL(script ?? '', url));
  expect(response.headers.get('content-type')).toContain('javascript');
}

/** Plays a match that must end on the board, not by a forfeit, and waits until history has all of it, graded. */
export async function expectMatch(agora: Agora, agentA: string, agentB: string): Promise<Game> {
  const game = gameSchema.parse(JSON.parse(await agora('play', agentA, agentB, '--json')));
  expect(game.reason, game.detail ?? '').toBeOneOf(['connect_four', 'draw']);
  await expect
    .poll(async () => matchDetailSchema.parse(JSON.parse(await agora('history', game.id, '--json'))), {
      interval: 1000,
    })
    .toMatchObject({ status: 'finished', moves: game.moves, values: expect.arrayContaining(['win']) });
  return game;
}

export async function statusOf(url: string): Promise<number | null> {
  return (await fetch(url).catch(() => null))?.status ?? null;
}
