import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ANSWER_MOVE, HUMAN, type MoveAnswer, stateAfter, TOURNAMENT_LOG, UNUSED_CALL_LOG } from '#contracts';
import { setUpNats } from '#harness/bus';
import { ask, EventLog, LogConsumer, startService } from '#kit';
import { attemptOf, playOut, setupOf } from '../../../contracts/testing/fixtures.ts';
import { LOOPBACK, pickPort } from '../../../infra/stack/ports.ts';
import { CLI_ENTRY } from '../../../infra/stack/services.ts';
import { gameEngine } from '../app.ts';
import { open } from './rules.ts';

const nats = setUpNats();

/** A tournament that waits for its agents, and an answer of ada's that cost 25 cents and came too late. */
async function begin() {
  const tournament_id = crypto.randomUUID();
  const agents = ['ada', 'bob'].map((id) => ({ ...HUMAN, id, kind: 'command' as const }));
  const pairings = [{ a: 0, b: 1, begun: 0, wins_a: 0, wins_b: 0, draws: 0 }];
  const time = new Date().toISOString();
  const started = open(
    tournament_id,
    { agents: ['ada', 'bob'], pairs: 1, seed: 1 },
    { agents, pairings },
    time,
  );
  const log = new EventLog(nats.bus, TOURNAMENT_LOG);
  await log.append(tournament_id, started, 0);
  const state = stateAfter(playOut([], { setup: setupOf({ tournament_id }) })[0]!);
  const lateAnswer = (): MoveAnswer => ({
    job: { state, seq: 1, receipt: '', owed_at: time },
    attempt: attemptOf({ cost_usd: 0.25 }),
    reading: null,
  });
  const spend = async () => (await log.last(tournament_id))?.event.data.entrants[0]?.spend;
  return { lateAnswer, spend };
}

async function startEngines() {
  const env = { NATS_URL: nats.serviceUrl, AGORA_LOG_LEVEL: 'silent' };
  for (const engine of await Promise.all([1, 2].map(() => startService(gameEngine, env)))) {
    onTestFinished(() => engine.stop());
    await vi.waitUntil(async () => !(await engine.check()), 30_000);
  }
}

async function untilFollowed() {
  const { lastSeq } = await new EventLog(nats.bus, UNUSED_CALL_LOG).range();
  const consumer = new LogConsumer(nats.bus, UNUSED_CALL_LOG, 'game-engine');
  await expect.poll(() => consumer.acknowledgedSeq()).toBe(lastSeq);
}

/** Runs an engine as a process behind a proxy, which kills it in place of passing on its first charge. */
async function startDoomedEngine() {
  const url = new URL(nats.serviceUrl);
  const natsPort = Number(url.port);
  url.port = String(await pickPort());
  const proxy = createServer((client) => {
    const server = connect(natsPort, LOOPBACK);
    for (const socket of [client, server]) socket.on('error', () => {});
    server.pipe(client).on('close', () => server.destroy());
    let sent = '';
    client.on('data', (bytes) => {
      sent += bytes;
      if (sent.includes('agora.tournament.charged')) engine.kill('SIGKILL');
      else server.write(bytes);
    });
  });
  await once(proxy.listen(Number(url.port), LOOPBACK), 'listening');
  const env = { NATS_URL: url.href, AGORA_DETECT_CLIS: 'false', AGORA_PORT: String(await pickPort()) };
  const engine = execa(process.execPath, [CLI_ENTRY, 'serve', 'game-engine'], {
    env,
    extendEnv: false,
    reject: false,
  });
  onTestFinished(() => {
    engine.kill('SIGKILL');
    proxy.close();
  });
  return { ended: engine };
}

test.each([
  ['nobody repeats the answer', 0],
  ['its runner repeats the answer', 2],
])('a call is charged once if the engine is killed between its two writes, and %s', async (_, repeats) => {
  const { lateAnswer, spend } = await begin();
  const answer = lateAnswer();
  const { ended } = await startDoomedEngine();
  const stored = () => new EventLog(nats.bus, UNUSED_CALL_LOG).last(answer.attempt.id);
  // The answer is sent until the engine has started. No reply ever comes.
  await vi.waitUntil(() => {
    ask(nats.bus, ANSWER_MOVE, answer).catch(() => {});
    return stored();
  }, 30_000);
  expect(await ended).toMatchObject({ signal: 'SIGKILL' });
  expect(await spend()).toMatchObject({ calls: 0 });

  await startEngines();
  for (let sent = 0; sent < repeats; sent++) expect((await ask(nats.bus, ANSWER_MOVE, answer)).ok).toBe(true);
  await untilFollowed();
  expect(await spend()).toMatchObject({ calls: 1, known_cost_usd: 0.25 });
});

test('answers that race each other and their repeats are each charged once, before they are acknowledged', async () => {
  const { lateAnswer, spend } = await begin();
  await startEngines();
  const answers = Array.from({ length: 8 }, lateAnswer);
  await Promise.all([...answers, ...answers].map((answer) => ask(nats.bus, ANSWER_MOVE, answer)));
  expect(await spend()).toMatchObject({ calls: 8, known_cost_usd: 2 });
  await untilFollowed();
  expect(await spend()).toMatchObject({ calls: 8 });
});
