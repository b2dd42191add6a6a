import { expect, test } from 'vitest';
import { callTool } from '../../../../infra/cli/demo/scripted-model.ts';
import { CHECKPOINT_WARNING } from '../turn/context-gauge.ts';
import { CONTEXT_TOKENS, type SquadHarness } from './harness.ts';
import { complete, delegate, handIn, inOrder, saveCheckpoint } from './scripts.ts';

const RESULT_CHARS = 40_000;
const LONG_MISSION_TURNS = 200;
/** The SDK starts a process for every turn. */
const LONG_MISSION_TIMEOUT_MS = 900_000;

export function describeMemory(harness: SquadHarness, callsPerLongTurn = 1): void {
  test("ten results of 40 KB keep the Director's prompt bounded", async () => {
    const specialists = Array<string>(10).fill('general');
    const mission = await harness.start((view) =>
      view.role === 'director' ? delegate(view, specialists) : handIn(view, 'word '.repeat(RESULT_CHARS / 5)),
    );

    expect(await mission.atRest()).toMatchObject({ status: 'completed' });
    expect((await mission.tasks()).map(({ result }) => result?.length)).toEqual(
      specialists.map(() => RESULT_CHARS),
    );
    const sizes = mission.callsOf('director').map(({ bodyBytes }) => bodyBytes);
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThan(4 * RESULT_CHARS);
  });

  test('a lost transcript falls back to the checkpoint', async () => {
    const mission = await harness.start(
      inOrder(
        saveCheckpoint('Paint the fence'),
        callTool('askUser', { question: 'Which colour?' }),
        complete('Done.'),
      ),
    );
    await mission.atRest();
    await harness.loseTranscript(mission.directorId);
    await mission.steer({ action: 'answer', answer: 'Yellow.' });

    expect(await mission.atRest()).toMatchObject({ status: 'completed' });
    expect(mission.calls[2]?.results).toEqual([]);
    expect(mission.calls[2]?.userText).toMatch(/Resuming from checkpoint.*Paint the fence.*Yellow/s);
  });

  test('a conversation that the provider finds too long starts afresh', async () => {
    const tooLong = { status: 400, message: 'prompt is too long: 210000 tokens > 200000 maximum' };
    const mission = await harness.start(
      inOrder(saveCheckpoint('Paint the fence'), tooLong, complete('Done.')),
    );

    expect(await mission.atRest()).toMatchObject({ status: 'completed', caveats: [] });
    expect(mission.calls[2]?.results).toEqual([]);
    expect(mission.calls[2]?.userText).toContain('Paint the fence');
  });

  test('a mission of 200 turns that overflows its context finishes', {
    timeout: LONG_MISSION_TIMEOUT_MS,
  }, async () => {
    const tokensPerTurn = CONTEXT_TOKENS / 20;
    let turn = 0;
    const mission = await harness.start(
      (view) => {
        const steps = view.results.filter(({ name }) => name !== 'checkpoint').length;
        const usage = { input: (steps + 1) * tokensPerTurn, output: 10 };
        if (++turn === LONG_MISSION_TURNS) return { ...complete('Done.'), usage };
        const saving = view.newText.includes(CHECKPOINT_WARNING)
          ? saveCheckpoint(`Go on from turn ${turn}`).calls
          : [];
        const step =
          turn % callsPerLongTurn === 0
            ? { name: 'waitForMail', input: { timeoutSeconds: 0 } }
            : { name: 'listTasks' };
        return { calls: [...(saving ?? []), step], usage };
      },
      { maxBudgetUsd: 1000 },
    );

    expect(await mission.atRest()).toMatchObject({
      status: 'completed',
      turnsUsed: LONG_MISSION_TURNS / callsPerLongTurn,
    });
    const afresh = mission.calls.slice(1).filter(({ results }) => results.length === 0);
    expect(afresh).toHaveLength(LONG_MISSION_TURNS / 20 - 1);
    for (const { userText } of afresh) expect(userText).toContain('Go on from turn');
    for (const { userText } of mission.calls)
      expect(userText.split(CHECKPOINT_WARNING).length).toBeLessThan(3);
  });

  test('a context too small for the opening message pauses the mission, after one call', async () => {
    const mission = await harness.start(() => ({
      ...callTool('listTasks'),
      usage: { input: CONTEXT_TOKENS + 1, output: 1 },
    }));
    expect((await mission.atRest()).pause?.detail).toContain('context_tokens');
    expect(mission.calls).toHaveLength(1);
  });
}
