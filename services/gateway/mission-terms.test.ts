/** Which models may work on a mission, through the HTTP API and on a real coordinator and runner. */
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { START_MISSION_FOR } from '#contracts';
import { connectBus } from '#harness/bus';
import { type ModelApi, startModelApi } from '#harness/model-api';
import { scratchFolder } from '#harness/run';
import { ask } from '#kit';
import { agentRunner } from '../agent-runner/app.ts';
import { bearer, type SquadServices, startSquadServices } from './testing/squad-services.ts';

const GOAL = { goal: 'Scout' };
const FREE = { price: { call: 0 } };

let services: SquadServices;
let model: ModelApi;

beforeEach(async () => {
  [services, model] = await Promise.all([
    startSquadServices('a-long-secret'),
    startModelApi(() => ({ text: 'Hm.' })),
  ]);
});
afterEach(() => Promise.all([services.stop(), model.stop()]));

/** Roles use the unpriced model unless `squad` says otherwise. */
function startRunner(squad: object, env = {}, settings = {}) {
  const agents = {
    local: {
      kind: 'api',
      provider: 'openai-compatible',
      base_url: `${model.url}/v1`,
      model: 'home-made',
      ...settings,
    },
  };
  const AGORA_CONFIG = join(scratchFolder('terms'), 'agora.yaml');
  writeFileSync(AGORA_CONFIG, JSON.stringify({ agents, squad: { default: { agent: 'local' }, ...squad } }));
  return services.start(agentRunner, {
    AGORA_CONFIG,
    AGORA_DETECT_CLIS: 'false',
    AGORA_DRAIN_MS: '0',
    ...env,
  });
}

async function answerTo(route: string, body: object, headers = {}) {
  const answer = await services.call(route, body, headers);
  return `${answer.status} ${answer.body.detail ?? ''}`;
}

const newKey = () => services.ok('POST /api/keys', { scopes: ['missions'], budget_usd: 20 });
const read = (missionId: string) => services.ok(`GET /api/missions/${missionId}`);
const pauseOf = (missionId: string) => expect.poll(async () => (await read(missionId)).pause);

describe("an outside caller's mission", () => {
  const CAUSE = "may not run on the operator's subscription token";
  const onSdk = (role: string, env: object) =>
    startRunner({ [role]: { model: 'sonnet' } }, { ANTHROPIC_BASE_URL: model.url, ...env });

  test.each([
    ['director', { CLAUDE_CODE_OAUTH_TOKEN: 'dummy' }],
    ['writer', { ANTHROPIC_AUTH_TOKEN: 'sk-ant-oat01-dummy' }],
  ])('is refused over HTTP and A2A when the %s has %j, and its key loses nothing', async (role, env) => {
    await onSdk(role, env);
    const { id, key } = await newKey();
    expect(await answerTo('POST /api/missions', GOAL, bearer(key))).toMatch(
      new RegExp(`^403 .*${CAUSE}.*"sonnet" \\(${role}\\).*ANTHROPIC_API_KEY`),
    );
    const bus = await connectBus(services.nats.serviceUrl);
    onTestFinished(() => bus.close());
    const mission = { ...GOAL, callerId: id, missionId: randomUUID(), limits: {}, files: [] };
    expect(await ask(bus, START_MISSION_FOR, mission)).toMatchObject({ problem: { status: 403 } });
    expect(await services.ok('GET /api/keys')).toMatchObject([{ spent_usd: 0, set_aside_usd: 0 }]);
  });

  test.each([
    { api_key_env: 'CLAUDE_CODE_OAUTH_TOKEN' },
    { headers: { authorization: 'Bearer sk-ant-oat01-dummy' } },
  ])('is refused when an api agent with %j fills the roles', async (settings) => {
    await startRunner({}, { CLAUDE_CODE_OAUTH_TOKEN: 'dummy' }, settings);
    expect(await answerTo('POST /api/missions', GOAL, bearer((await newKey()).key))).toContain(CAUSE);
  });

  test('that began before the runner did is paused by it, with no call', async () => {
    const { missionId } = await services.ok('POST /api/missions', GOAL, bearer((await newKey()).key));
    await onSdk('director', { CLAUDE_CODE_OAUTH_TOKEN: 'dummy' });
    await pauseOf(missionId).toEqual({ reason: 'provider', detail: expect.stringContaining(CAUSE) });
    expect(model.calls).toEqual([]);
  });

  test("is the only kind that is refused: the operator's starts", async () => {
    await onSdk('writer', { CLAUDE_CODE_OAUTH_TOKEN: 'dummy' });
    expect(await answerTo('POST /api/missions', GOAL)).toBe('200 ');
  });
});

describe('on a model with no price', () => {
  const REFUSED =
    /^400 A budget in dollars .* needs a price for "home-made" \(.*writer.*price: \{ call: 0 \}/;

  test('a budget is refused at the start and later, and a mission with none is held by its tokens', async () => {
    await startRunner({ director: FREE });
    const budget = { maxBudgetUsd: 2 };
    expect(await answerTo('POST /api/missions', { ...GOAL, ...budget })).toMatch(REFUSED);
    const asKey = bearer((await newKey()).key);
    expect(await answerTo('POST /api/missions', { ...GOAL, ...budget }, asKey)).toMatch(REFUSED);

    const { missionId } = await services.ok('POST /api/missions', { ...GOAL, maxTokens: 1 });
    await pauseOf(missionId).toMatchObject({ reason: 'maxTokens' });
    const resume = `POST /api/missions/${missionId}/resume`;
    expect(await answerTo(resume, { ...budget, maxTokens: 200 })).toMatch(REFUSED);
    expect(await read(missionId)).toMatchObject({
      status: 'paused',
      limits: { maxBudgetUsd: 5, maxTokens: 1 },
    });
    expect(await answerTo(resume, { maxTokens: 200 })).toBe('200 ');
  });

  test("a key's mission with no budget starts, and may raise what its guessed costs used up", async () => {
    await startRunner({});
    const asKey = bearer((await newKey()).key);
    const { missionId } = await services.ok('POST /api/missions', GOAL, asKey);
    await pauseOf(missionId).toMatchObject({ reason: 'stalled' });
    const raised = await services.ok(`POST /api/missions/${missionId}/resume`, { maxBudgetUsd: 6 }, asKey);
    expect(raised).toMatchObject({ status: 'running', unpricedCalls: raised.modelCalls });
  });

  test('a budget that was set before the runner began gets no call, and no Specialist', async () => {
    const { missionId } = await services.ok('POST /api/missions', { ...GOAL, maxBudgetUsd: 2 });
    await startRunner({});
    await pauseOf(missionId).toEqual({
      reason: 'provider',
      detail: expect.stringContaining('needs a price'),
    });
    expect(model.calls).toEqual([]);
    const writer = { type: 'specialist', specialization: 'writer', missionId };
    expect(await answerTo('POST /api/squad/agents', { ...writer, hosted: true })).toMatch(REFUSED);
    expect(await answerTo('POST /api/squad/agents', writer)).toBe('200 ');
  });
});
