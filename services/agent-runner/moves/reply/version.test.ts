import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { READER_VERSION, readReply } from './read-reply.ts';
import { DIALECTS } from './testing/dialects.ts';
import { loadReplies } from './testing/replies.ts';

/** One entry for each version. When the readings change, raise READER_VERSION and add an entry; never edit one. */
const DIGESTS: Record<number, string> = {
  2: '7e5cfcd67f7593c9',
  3: '96ac13c44024c7e8',
  4: '8c31fd3cf5e3ab3a',
};

it('has a new version whenever it reads a reply differently', () => {
  const sets = ['sample', 'varied', 'further', 'held-out', 'conclusions'];
  const labelled = sets.flatMap(loadReplies).map(({ reply }) => reply);
  const marked = DIALECTS.map(([, start, end, trailer = '']) => `${start}So I play 2.${end}3${trailer}`);
  // Each reply is also cut after every word, and joined to the next, which reaches rules that the labels do not.
  const probes = [...labelled, ...marked].flatMap((reply, index, all) => [
    ...[...reply.matchAll(/\s+|$/g)].map((gap) => reply.slice(0, gap.index)),
    `${reply}\n${all[index + 1] ?? ''}`,
  ]);
  const readings = JSON.stringify(probes.map((probe) => readReply(probe, 'X')));
  expect(createHash('sha256').update(readings).digest('hex').slice(0, 16)).toBe(DIGESTS[READER_VERSION]);
});
