import { MongoClient } from 'mongodb';
import { expect, test } from 'vitest';
import { GATE, LEASE_MS, SquadHarness, until } from '#harness/squads';
import { aborted, pause } from '#kit';
import { callTool } from '../../cli/demo/scripted-model.ts';
import { familyOf } from '../../stack/process/family.ts';

const harness = new SquadHarness();
const SLOW = { timeout: 120_000 };
const STALE = 'words-of-the-frozen-runner';

/** The collections in which this text is stored. */
async function collectionsWith(text: string): Promise<string[]> {
  const client = new MongoClient(harness.stack.status().mongodb_url ?? '');
  const found: string[] = [];
  for (const collection of await client.db().collections()) {
    if (JSON.stringify(await collection.find().toArray()).includes(text))
      found.push(collection.collectionName);
  }
  await client.close();
  return found;
}

test.each(['sdk', 'api'] as const)(
  'nothing lands of the answer that a runner got while it was frozen past its lease (%s)',
  SLOW,
  async (engine) => {
    const thawed = new AbortController();
    let calls = 0;
    const started = await harness.start({
      engine,
      async script(view) {
        if (++calls === 1) {
          process.kill(harness.stack.callerOf(view).pid, 'SIGSTOP');
          const writes = [
            { name: 'Write', input: { file_path: `${STALE}.md`, content: STALE } },
            { name: 'sendMessage', input: { to: 'user', content: STALE } },
            { name: 'completeMission', input: { result: STALE } },
          ];
          return { text: STALE, calls: writes };
        }
        // The mission stays open meanwhile, so that only the lease stands in the frozen runner's way.
        await aborted(thawed.signal);
        return callTool('completeMission', { result: `Finished by the ${engine} successor.` });
      },
    });
    const { first, model } = started;
    await until(() => model.calls[0]?.reply);
    const second = await started.startRunner();
    expect(harness.stack.callerOf(await until(() => model.calls[1]))).toBe(second);

    const logged = first.log().length;
    process.kill(first.pid, 'SIGCONT');
    await expect.poll(() => first.log().slice(logged)).toContain('Ended a turn');
    expect(await started.read()).toMatchObject({ status: 'running' });
    thawed.abort();

    const result = `Finished by the ${engine} successor.`;
    expect(await started.settled()).toMatchObject({ status: 'completed', result });
    expect(await collectionsWith(result)).toEqual(expect.arrayContaining(['missions', 'transcripts']));
    expect(await collectionsWith(STALE)).toEqual([]);
  },
);

test('a tool that runs for three lease lengths runs once', SLOW, async () => {
  let runs = 0;
  const started = await harness.start({
    engine: 'sdk',
    script: (view) =>
      view.results.length === 0
        ? callTool(GATE)
        : callTool('completeMission', { result: view.lastResult()?.text }),
    async atGate() {
      runs++;
      await pause(3 * LEASE_MS);
    },
  });

  expect(await started.settled()).toMatchObject({ status: 'completed', result: 'Passed the gate.' });
  expect(runs).toBe(1);
});

test('an agent whose process is killed at every model call stops at maxCrashes', SLOW, async () => {
  const started = await harness.start({
    engine: 'sdk',
    async script(view) {
      const runner = harness.stack.callerOf(view);
      for (const { pid, parent, command } of familyOf(runner.pid)) {
        if (parent === runner.pid && !command.includes('agora-reaper')) process.kill(pid, 'SIGKILL');
      }
      await aborted(view.signal);
      return {};
    },
  });

  const { status, pause: paused, agents } = await started.settled();
  expect([status, paused?.reason]).toEqual(['paused', 'maxCrashes']);
  expect(paused?.detail).toContain('director has crashed 5 times in a row');
  expect(agents).toMatchObject([{ runnerId: null }]);
  expect(started.model.calls.length).toBeGreaterThan(0);
  expect(started.model.calls.length).toBeLessThanOrEqual(5);
});
