import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { accept, healthRequest, MATCH_LOG, START_MATCH, START_MATCH_FOR } from '#contracts';
import { setUpNats } from '#harness/bus';
import { runForTest } from '#harness/services';
import { ask, childController, EventLog, respond } from '#kit';
import { pickPort } from '../../../infra/stack/ports.ts';
import { gateway } from '../../gateway/app.ts';
import { gameEngine } from '../app.ts';

const nats = setUpNats();
const request = { agent_a: 'human', agent_b: 'human', move_timeout_ms: 100 };
const TIMED_OUT = { reason: 'timeout', winner_player: 'O' };

const startEngine = (env = {}) => runForTest(gameEngine, { NATS_URL: nats.serviceUrl, ...env });
const startGateway = async () =>
  runForTest(gateway, { NATS_URL: nats.serviceUrl, AGORA_PORT: String(await pickPort()) });
const stateOf = async (id: string) => (await new EventLog(nats.bus, MATCH_LOG).last(id))?.event.data;

async function sitOverHttp() {
  const match_id = randomUUID();
  expect(await ask(nats.bus, START_MATCH, { match_id, request })).toMatchObject({ ok: true });
  return match_id;
}

test('with no gateway a seat does not lose on time, and in the end its match is cancelled', async () => {
  await startEngine({ AGORA_ABANDON_AFTER_MS: '1000' });
  const id = await sitOverHttp();
  await expect
    .poll(() => stateOf(id))
    .toMatchObject({ status: 'cancelled', winner: null, detail: expect.stringContaining('No gateway') });
});

test("a seat's clock runs once the gateway is back, and an A2A caller's once the a2a-gateway is too", async () => {
  await startEngine();
  const overHttp = await sitOverHttp();
  await startGateway();
  const overA2a = randomUUID();
  await ask(nats.bus, START_MATCH_FOR, { callerId: 'operator', match_id: overA2a, request });
  for (const id of [overHttp, await sitOverHttp()])
    await expect.poll(() => stateOf(id)).toMatchObject(TIMED_OUT);
  expect(await stateOf(overA2a)).toMatchObject({ status: 'playing', over_a2a: true });

  const answering = childController();
  onTestFinished(() => answering.abort());
  const backAt = Date.now();
  void respond(nats.bus, healthRequest('a2a-gateway'), answering.signal, async () => accept(null));
  await expect.poll(() => stateOf(overA2a)).toMatchObject(TIMED_OUT);
  const ended = await new EventLog(nats.bus, MATCH_LOG).last(overA2a);
  expect(Date.parse(ended!.event.time)).toBeGreaterThanOrEqual(backAt + request.move_timeout_ms);
});
