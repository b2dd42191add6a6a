import { expect, test } from 'vitest';
import { callTool } from '../../../../infra/cli/demo/scripted-model.ts';
import type { SquadHarness } from './harness.ts';
import { complete, delegate, handIn, heldReply, inOrder } from './scripts.ts';

const CREATE_TASK = callTool('createTask', { title: 'Only once', description: '' });
const ASK = callTool('askUser', { question: 'And now?' });

export function describeFailures(harness: SquadHarness): void {
  test("a provider's outage is waited out, and fails no task", async () => {
    const specialist = inOrder({ status: 529, message: 'Overloaded' }, (view) =>
      handIn(view, 'Worth the wait'),
    );
    const mission = await harness.start((view) =>
      view.role === 'director' ? delegate(view, ['general']) : specialist(view),
    );

    const result = expect.stringContaining('Worth the wait');
    expect(await mission.atRest()).toMatchObject({ status: 'completed', result, caveats: [] });
    expect(await mission.tasks()).toMatchObject([{ status: 'completed' }]);
    expect(await mission.activity()).toContainEqual(expect.stringMatching(/^delayed: /));
  });

  test('a refused key pauses the mission, and a resume goes on', async () => {
    const mission = await harness.start(
      inOrder({ status: 401, message: 'invalid x-api-key' }, complete('Done.')),
    );
    expect(await mission.atRest()).toMatchObject({ pause: { reason: 'provider' } });
    await mission.steer({ action: 'resume', limits: {} });
    expect(await mission.atRest()).toMatchObject({ status: 'completed', modelCalls: 1 });
  });

  test('a coordinator that is away when an answer comes costs no call and no effect', async () => {
    const held = heldReply(CREATE_TASK);
    const mission = await harness.start(inOrder(held.script, ASK));
    await held.arrived;
    await harness.stopCoordinator();
    held.release();
    await harness.startCoordinator();

    expect(await mission.atRest()).toMatchObject({ modelCalls: 2, turnsUsed: 1, caveats: [] });
    expect(mission.calls).toHaveLength(2);
    expect(await mission.tasks()).toHaveLength(1);
  });

  test('a stopping runner keeps a paid answer until a coordinator is back', async () => {
    const held = heldReply(CREATE_TASK);
    const mission = await harness.start(inOrder(held.script, ASK));
    await held.arrived;
    await harness.stopCoordinator();
    const stopped = harness.stopRunner();
    held.release();
    await harness.startCoordinator();
    await stopped;
    const callsOfDrain = mission.calls.length;
    await harness.startRunner();

    expect(await mission.atRest()).toMatchObject({ modelCalls: 2, caveats: [] });
    expect([callsOfDrain, mission.calls.length]).toEqual([1, 2]);
    expect(await mission.tasks()).toHaveLength(1);
  });

  test('a runner that is told to stop finishes the paid call and its tools, and another goes on', async () => {
    const held = heldReply(CREATE_TASK);
    const mission = await harness.start(inOrder(held.script, ASK));
    await held.arrived;
    const stopped = harness.stopRunner();
    held.release();
    await stopped;
    const [tasks, agents] = [await mission.tasks(), await mission.agents()];
    await harness.startRunner();
    expect({ tasks, agents }).toMatchObject({
      tasks: [{ title: 'Only once' }],
      agents: [{ status: 'idle' }],
    });

    expect(await mission.atRest()).toMatchObject({ modelCalls: 2, turnsUsed: 2, caveats: [] });
    expect(mission.calls[1]?.results).toMatchObject([{ name: 'createTask' }]);
  });
}
