import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { ApiClient, problem } from '#contracts';
import { followMatch } from './follow-match.ts';

const game_id = randomUUID();

function moved(ply: number) {
  const data = { game_id, agent: 'random', player: 'X', ply, column: 3, latency_ms: 1 };
  return `id: at-${ply}\nevent: agent_moved\ndata: ${JSON.stringify(data)}\n\n`;
}

type Answer = (response: ServerResponse) => void;

const refusing =
  (status: number): Answer =>
  (response) =>
    response.writeHead(status).end(JSON.stringify(problem(status, 'The cause.')));

/** Follows a gateway that gives these answers in turn, and then the last one for ever. */
async function follow(answers: Answer[], maxOutageMs?: number) {
  const resumedFrom: unknown[] = [];
  const server = createServer((request, response) => {
    const answer = answers[resumedFrom.length] ?? answers.at(-1)!;
    resumedFrom.push(request.headers['last-event-id']);
    answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const api = new ApiClient(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const seen: unknown[] = [];
  const onConnection = (connected: boolean) => seen.push(connected ? 'back' : 'lost');
  const options = { signal: new AbortController().signal, onConnection, maxOutageMs };
  for await (const { data } of followMatch(api, game_id, options)) seen.push('ply' in data && data.ply);
  return { seen, resumedFrom };
}

test('resumes behind the last whole event, through a broken connection and a 503', async () => {
  const { seen, resumedFrom } = await follow([
    (response) => response.write(moved(0) + moved(1).slice(0, 40), () => response.socket?.end()),
    refusing(503),
    (response) => response.end(`event: from_a_later_release\ndata: ?\n\n${moved(1)}`),
    (response) => response.writeHead(204).end(),
  ]);
  expect(seen).toEqual([0, 'lost', 'back', 1, 'lost']);
  expect(resumedFrom).toEqual([undefined, 'at-0', 'at-0', 'at-1']);
});

test('gives up on a long outage, and says what becomes of the match', async () => {
  await expect(follow([refusing(503)], 100)).rejects.toThrow(/The match goes on.*agora history/);
});

test('does not retry a refusal', async () => {
  await expect(follow([refusing(404)])).rejects.toThrow('The cause.');
});
