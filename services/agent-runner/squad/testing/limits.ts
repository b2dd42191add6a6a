import { expect, test } from 'vitest';
import { callTool, type Script } from '../../../../infra/cli/demo/scripted-model.ts';
import { PRICE, type SquadHarness } from './harness.ts';
import { delegate, handIn } from './scripts.ts';

const usage = { input: 900, output: 100 };
const TOKENS_PER_CALL = usage.input + usage.output;
const USD_PER_CALL = (usage.input * PRICE.input + usage.output * PRICE.output) / 1e6;

/** The Director waits, and its Specialists never finish. */
function busy(specialists: string[]): Script {
  return (view) => ({
    ...(view.role === 'director' ? delegate(view, specialists) : callTool('listTasks')),
    usage,
  });
}

export function describeLimits(harness: SquadHarness): void {
  test('a model that always spawns stops at maxAgents, and goes on when that is raised', async () => {
    const mission = await harness.start(
      (view) => {
        if (view.role !== 'director') return handIn(view, 'Done.');
        const last = view.lastResult();
        return last?.name === 'createTask'
          ? callTool('spawnSpecialist', { type: 'general', taskId: last.json.taskId })
          : callTool('createTask', { title: 'One more', description: '' });
      },
      { maxAgents: 2 },
    );
    expect(await mission.atRest()).toMatchObject({ pause: { reason: 'maxAgents' }, agentCount: 2 });
    await mission.steer({ action: 'resume', limits: { maxAgents: 3 } });
    expect(await mission.atRest()).toMatchObject({ pause: { reason: 'maxAgents' }, agentCount: 3 });
  });

  test('two agents that mail each other for ever stop at maxTurns, and go on when that is raised', async () => {
    const mission = await harness.start(
      (view) => {
        if (view.role === 'director' && !view.hasCalled('spawnSpecialist'))
          return delegate(view, ['general']);
        const to = view.role === 'director' ? 'general-1' : 'director';
        return {
          calls: [{ name: 'sendMessage', input: { to, content: 'Thanks!' } }, { name: 'waitForMail' }],
        };
      },
      { maxTurns: 4 },
    );
    expect(await mission.atRest()).toMatchObject({ pause: { reason: 'maxTurns' } });
    const callsBefore = mission.calls.length;
    await mission.steer({ action: 'resume', limits: { maxTurns: 7 } });
    const { pause, turnsUsed } = await mission.atRest();
    expect(pause?.reason).toBe('maxTurns');
    expect(turnsUsed).toBeLessThanOrEqual(7);
    expect(mission.calls.length).toBeGreaterThan(callsBefore);
  });

  test.each([
    ['maxBudgetUsd', 'spentUsd', USD_PER_CALL],
    ['maxTokens', 'tokensUsed', TOKENS_PER_CALL],
  ] as const)('%s is passed by at most a call for each running agent', async (limit, used, perCall) => {
    const mission = await harness.start(busy(['general', 'analyst']), { [limit]: 6.5 * perCall });
    for (const allowedCalls of [6.5, 10.5]) {
      const atRest = await mission.atRest();
      expect(atRest.pause?.reason).toBe(limit);
      expect(atRest[used] / perCall).toBeCloseTo(mission.calls.length);
      expect(mission.calls.length).toBeGreaterThan(allowedCalls);
      expect(mission.calls.length).toBeLessThan(allowedCalls + atRest.agentCount);
      if (allowedCalls === 6.5)
        await mission.steer({ action: 'resume', limits: { [limit]: 10.5 * perCall } });
    }
  });

  test('a model with no price is held by the token limit, and the mission says so', async () => {
    const mission = await harness.start(busy(['writer']), { maxTokens: 6 * TOKENS_PER_CALL });
    const { pause, caveats, spentUsd } = await mission.atRest();
    expect(pause?.reason).toBe('maxTokens');
    expect(caveats).toEqual([expect.stringContaining('no price')]);
    expect(spentUsd).toBeCloseTo(mission.callsOf('director').length * USD_PER_CALL);
  });
}
