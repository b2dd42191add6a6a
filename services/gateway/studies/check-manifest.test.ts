import { expect, test } from 'vitest';
import { type AgentOffer, type Announcement, HUMAN, manifestSchema } from '#contracts';
import { checkManifest } from './check-manifest.ts';

const ADA = {
  id: 'ada',
  config_id: 'aaaaaaaaaaaa',
  timeout_ms: 1000,
  price: { input: 1, output: 2, call: 0 },
  configuration: { kind: 'api', temperature: 0, extra_body: { top_k: 5 }, prompt: 'Play {board}'.repeat(9) },
};
const BOB = { id: 'bob', config_id: 'bbbbbbbbbbbb', timeout_ms: 2000, configuration: { kind: 'builtin' } };

function check(ada: Partial<AgentOffer>, edits: object = {}) {
  const manifest = manifestSchema.parse({
    manifest_version: 1,
    kind: 'exam',
    seed: 7,
    versions: { agora: '1.0.0', bank: 1, reply_reader: 4 },
    agents: [ADA, BOB],
    request: { positions: 50 },
    ...edits,
  });
  const announcement: Announcement = {
    version: 1,
    runner_id: 'one',
    changed_at: '2026-01-01T00:00:00.000Z',
    reader_version: 4,
    agents: [
      { ...HUMAN, ...ADA, ...ada },
      { ...HUMAN, ...BOB },
    ],
    retired: [],
    config_problem: null,
  };
  const { differences, ...rest } = checkManifest(manifest, [announcement], '1.0.0');
  return { ...rest, differences: differences.map(({ message }) => message) };
}

const OTHER_ID = { config_id: 'cccccccccccc' };

test('an installation with the same agents gets the request back', () => {
  expect(check({})).toEqual({
    differences: [],
    notes: [],
    request: { agents: ['ada', 'bob'], seed: 7, bank: 1, positions: 50 },
  });
});

test.each([
  ['a missing agent', { id: 'eve' }, '"ada" is missing. "eve" has its configuration'],
  [
    'each changed setting',
    { ...OTHER_ID, configuration: { kind: 'api', extra_body: { top_k: 6 }, prompt: 'Go' } },
    'temperature is unset here and 0 in the manifest; extra_body.top_k is 6 here and 5 in the manifest; prompt differs.',
  ],
  ['a change that the settings do not show', OTHER_ID, 'a value that is kept secret'],
  ['another timeout', { timeout_ms: 5000 }, 'a timeout_ms of 5000 here, and 1000 in the manifest'],
  ['an agent that cannot play', { problem: 'Set its key.' }, '"ada" cannot play. Set its key.'],
])('names %s', (_, ada, message) => {
  expect(check(ada).differences).toEqual([expect.stringContaining(message)]);
});

test('an edit of the manifest is either followed or refused', () => {
  const edited = { ...ADA, configuration: { ...ADA.configuration, temperature: 1 } };
  expect(check({}, { agents: [edited] }).differences).toEqual([expect.stringContaining('temperature is 0')]);
  expect(check({}, { versions: { bank: 9 } }).differences).toEqual([expect.stringContaining('version 9')]);
  expect(check(OTHER_ID, { agents: [{ id: 'ada' }] })).toMatchObject({
    differences: [],
    request: { agents: ['ada'] },
  });
});

test('a prompt that only one installation had to abridge is no difference', () => {
  const configuration = { ...ADA.configuration, prompt: 'Play… (abridged; hash 0123456789ab)' };
  expect(check({ configuration }).differences).toEqual([]);
});

test('a timeout that all agents shared is given to them again', () => {
  expect(check({ timeout_ms: 5000 }, { agents: [ADA] })).toMatchObject({
    differences: [],
    request: { move_timeout_ms: 1000 },
  });
});

test('other prices and versions are only noted', () => {
  expect(check({ price: { input: 1, output: 3, call: 0 } }, { versions: { reply_reader: 3 } })).toMatchObject(
    {
      differences: [],
      notes: [
        "The reply reader's version is 4 here, and was 3.",
        'The price of "ada" is { input: 1, output: 3 } here, and was { input: 1, output: 2 }.',
      ],
    },
  );
});
