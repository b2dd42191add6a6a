import { once } from 'node:events';
import { expect } from 'vitest';
import WebSocket from 'ws';
import { type Game, gameSchema, matchDetailSchema } from '#contracts';
import { Arena } from '#harness/arena';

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

/** The ended match streams again from its first move, and each turn has a grade. */
export async function expectGradedReplay(url: string, { id, moves }: Game): Promise<void> {
  const arena = new Arena(url);
  const replayed = (await arena.watch(id)).filter(({ event }) => event === 'agent_moved');
  expect(replayed.map(({ data }) => data.column)).toEqual(moves);
  const grade = expect.stringMatching(/^(best|mistake|blunder)$/);
  expect((await arena.detail(id)).turns).toMatchObject(moves.map((column) => ({ column, grade })));
}

/** An outside agent speaks over A2A, and a bot in the room answers it. */
export async function expectChat(url: string): Promise<void> {
  const bot = new WebSocket(`${url.replace('http', 'ws')}/bot`);
  const send = (frame: object) => bot.send(JSON.stringify(frame));
  try {
    await once(bot, 'open');
    send({ type: 'auth', token: 'any', agent: { name: 'Porter', ownerId: 'test' } });
    expect(JSON.parse(String((await once(bot, 'message'))[0]))).toMatchObject({ type: 'connected' });
    bot.on('message', (frame) => {
      if (String(frame).includes('Knock knock')) send({ type: 'say', content: 'Who is there?' });
    });
    const parts = [{ data: { skill: 'say', text: 'Knock knock', seconds: 60 } }];
    const params = { message: { messageId: 'knock', role: 'ROLE_USER', parts } };
    const call = { jsonrpc: '2.0', id: 1, method: 'SendMessage', params };
    const answer = await new Arena(url, { 'a2a-version': '1.0' }).post('/a2a', call);
    expect(await answer.text()).toContain('Who is there?');
  } finally {
    bot.terminate();
  }
}

export async function statusOf(url: string): Promise<number | null> {
  return (await fetch(url).catch(() => null))?.status ?? null;
}
