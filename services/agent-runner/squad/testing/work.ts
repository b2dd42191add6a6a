import { expect, test } from 'vitest';
import { callTool } from '../../../../infra/cli/demo/scripted-model.ts';
import type { SquadHarness } from './harness.ts';
import { complete, delegate, handIn, heldReply, inOrder } from './scripts.ts';

export function describeWork(harness: SquadHarness): void {
  test('a Director puts together what two Specialists did, and no finished agent is called', async () => {
    const mission = await harness.start((view) => {
      if (view.role === 'director') return delegate(view, ['researcher', 'analyst']);
      const file_path = `${view.role}.md`;
      if (!view.hasCalled('Write'))
        return callTool('Write', { file_path, content: `Notes of the ${view.role}` });
      return view.hasCalled('Read')
        ? handIn(view, view.lastResult()?.text ?? '')
        : callTool('Read', { file_path });
    });

    const { status, result, modelCalls, caveats } = await mission.atRest();
    expect({ status, caveats }).toEqual({ status: 'completed', caveats: [] });
    expect(result).toContain('Notes of the researcher');
    expect(result).toContain('Notes of the analyst');
    expect(modelCalls).toBe(mission.calls.length);
    expect([mission.callsOf('researcher').length, mission.callsOf('analyst').length]).toEqual([3, 3]);
    expect(mission.callsOf('director')[0]?.tools).toContain('spawnSpecialist');
    expect(mission.callsOf('analyst')[0]?.tools).not.toContain('spawnSpecialist');
  });

  test('high-priority mail reaches the next model call', async () => {
    const held = heldReply(callTool('listTasks'));
    const mission = await harness.start(inOrder(held.script, callTool('askUser', { question: 'And now?' })));
    await held.arrived;
    await mission.steer({ action: 'amend', goal: 'Make it rhyme.' });
    held.release();

    await mission.atRest();
    expect(mission.calls[1]?.body).toMatch(/\[MAIL\] From: user .*Priority: high.*Make it rhyme/);
  });

  test('a waiting agent makes no call, and goes on in its conversation when mail comes', async () => {
    const calls = [{ name: 'askUser', input: { question: 'Which colour?' } }, { name: 'listAgents' }];
    const mission = await harness.start(inOrder({ calls }, complete('Done.')));
    await mission.atRest();
    expect(await mission.agents()).toMatchObject([{ status: 'waiting', runnerId: null }]);
    expect(mission.calls).toHaveLength(1);

    await mission.steer({ action: 'answer', answer: 'Yellow.' });
    expect(await mission.atRest()).toMatchObject({ status: 'completed', modelCalls: 2, turnsUsed: 2 });
    expect(mission.calls[1]?.results.map(({ name }) => name)).toEqual(['askUser', 'listAgents']);
    expect(mission.calls[1]?.newText).toContain('Yellow.');
  });

  test('a parked agent finishes its call, stops at a checkpoint, and resumes from it', async () => {
    const held = heldReply(callTool('Write', { file_path: 'draft.md', content: 'Half' }));
    const mission = await harness.start(inOrder(held.script, complete('Done.')));
    await held.arrived;
    await mission.park(mission.directorId, true);
    held.release();
    await mission.released();
    expect(mission.calls).toHaveLength(1);
    expect(JSON.stringify(await mission.checkpoints())).toContain('draft.md');

    await mission.park(mission.directorId, false);
    expect(await mission.atRest()).toMatchObject({ status: 'completed', modelCalls: 2 });
    expect(await mission.activity()).toContainEqual(expect.stringContaining('Resuming from checkpoint'));
  });
}
