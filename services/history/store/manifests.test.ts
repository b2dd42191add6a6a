import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { MATCH_LOG, READ_MANIFEST, TOURNAMENT_LOG } from '#contracts';
import { ask } from '#kit';
import { X_WINS } from '../../../contracts/testing/fixtures.ts';
import { history } from '../app.ts';
import { startHarness } from '../testing/harness.ts';
import { configOf, game, tournamentEvent } from '../testing/records.ts';

test('a manifest keeps the start, and a tournament without one gets it from its matches', async () => {
  const { bus, run, append } = await startHarness();
  const [recorded, released] = [randomUUID(), randomUUID()];
  const ada = {
    id: 'ada',
    model: 'm',
    configuration: { prompt: 'a\0' },
    price: { input: 1, output: 2, call: 0 },
  };
  const started = tournamentEvent(recorded, 0, { max_calls: 5 });
  Object.assign(started.data, { snapshot: { agora_version: '9.0.0', reader_version: 4, agents: [ada] } });
  await append(TOURNAMENT_LOG, [
    started,
    tournamentEvent(recorded, 1, { max_calls: 50 }),
    tournamentEvent(released, 0),
  ]);
  await append(MATCH_LOG, game('bob', 'ada', X_WINS, { setup: { tournament_id: released } }));
  await run(history);
  const read = (id: string) => ask(bus, READ_MANIFEST, { id });

  await expect
    .poll(() => read(recorded))
    .toMatchObject({
      value: {
        versions: { agora: '9.0.0', reply_reader: 4, openings: 1, bank: null },
        agents: [ada, { id: 'bob' }],
        request: { max_calls: 5, pairs: 1 },
      },
    });
  await expect
    .poll(() => read(released))
    .toMatchObject({
      value: {
        seed: 1,
        versions: { agora: null, reply_reader: null, openings: 1 },
        agents: ['ada', 'bob'].map((id) => ({
          id,
          config_id: configOf(id),
          configuration: { name: id },
          timeout_ms: 1000,
          price: null,
        })),
      },
    });
  expect(await read(randomUUID())).toEqual({ ok: true, value: null });
});
