import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ALL_COLUMNS, MAX_REPLY_BYTES } from '#contracts';
import { MAX_CLAUSE_CHARS } from './clauses.ts';
import { MAX_READ_CHARS } from './last-part.ts';
import { readReply } from './read-reply.ts';
import { REFUSALS } from './refusals.ts';
import { loadReplies as load } from './testing/replies.ts';

function columnOf(reply: string) {
  const reading = readReply(reply, 'X');
  return 'column' in reading ? reading.column : null;
}

const FIXTURES = ['sample', 'varied', 'further', 'conclusions'];

describe.each(FIXTURES)('the %s replies', (name) => {
  const replies = load(name);

  it('are never read as a wrong column', () => {
    expect(replies.filter(({ reply, column }) => ![column, null].includes(columnOf(reply)))).toEqual([]);
  });

  it('are all read where they state a choice', () => {
    expect(replies.filter(({ reply, column }) => column !== null && columnOf(reply) === null)).toEqual([]);
  });
});

it('reads none of the held-out replies wrongly, and at least 90% of the readable ones', () => {
  const replies = load('held-out');
  expect(replies.filter(({ reply, column }) => ![column, null].includes(columnOf(reply)))).toEqual([]);
  const readable = replies.filter(({ column }) => column !== null);
  expect(
    readable.filter(({ reply }) => columnOf(reply) !== null).length / readable.length,
  ).toBeGreaterThanOrEqual(0.9);
});

describe('any reply', () => {
  const RUNS = { seed: 20_240_607, numRuns: 500 };
  const labelled = fc.constantFrom(...FIXTURES.flatMap(load).map(({ reply }) => reply));
  const column = fc.constantFrom(...ALL_COLUMNS);
  const whitespace = fc.string({ unit: fc.constantFrom(' ', '\t', '\n', '\r\n', '\u00a0') });
  const fragment = fc.constantFrom(
    ...'I play |column |3|7|-|. |\n|{|}|"move":|<think>|</think>|or |wait, '.split('|'),
  );

  it('gives a column on the board or one of the fixed messages', () => {
    const anything = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      fc.string({ unit: fragment, maxLength: 40 }),
    );
    fc.assert(
      fc.property(anything, (reply) => {
        const reading = readReply(reply);
        if ('column' in reading) expect(ALL_COLUMNS).toContain(reading.column);
        else expect(Object.values(REFUSALS)).toContain(reading.fault.message);
      }),
      RUNS,
    );
  });

  it('reads the same inside whitespace and colour codes', () => {
    fc.assert(
      fc.property(labelled, whitespace, whitespace, fc.nat(107), (reply, before, after, colour) => {
        expect(readReply(`${before}\u001b[${colour}m${reply}\u001b[0m${after}`)).toEqual(readReply(reply));
      }),
      RUNS,
    );
  });

  it('reads the same after a closed think block', () => {
    const thought = labelled.filter((reply) => !/<|think/i.test(reply));
    fc.assert(
      fc.property(labelled, thought, (reply, thinking) => {
        expect(readReply(`<think>${thinking}</think>\n${reply}`)).toEqual(readReply(reply));
      }),
      RUNS,
    );
  });

  it('follows a closing correction', () => {
    const finished = labelled.filter((reply) => !/<|think/i.test(reply));
    fc.assert(
      fc.property(finished, column, (reply, last) => {
        expect([last, null]).toContain(columnOf(`${reply}\nWait, no. Final answer: ${last}`));
      }),
      RUNS,
    );
  });

  it('is refused when its number is off the board', () => {
    const offBoard = fc.integer().filter((number) => !ALL_COLUMNS.includes(number));
    fc.assert(
      fc.property(offBoard, fc.constantFrom('', 'I play column ', 'Answer: '), (number, lead) => {
        expect(columnOf(`${lead}${number}`)).toBeNull();
      }),
      RUNS,
    );
  });
});

describe('a refusal', () => {
  it.each(Object.values(REFUSALS))('changes nothing when the next reply echoes it: %s', (message) => {
    const echo = `Your last reply was not accepted: ${message} The open columns are 0, 1, 2.`;
    expect([columnOf(echo), columnOf(`${echo}\n2`)]).toEqual([null, 2]);
  });
});

describe('a long reply', () => {
  it.each([
    'a',
    '1',
    '1 ',
    '{',
    '{a:}',
    '<think></think>',
    '\u001b[',
    '. ',
    '\n',
    '*',
    '\\boxed{',
    'I play 3 ',
  ])('is read to its end after %j fills the size limit', (unit) => {
    const filler = unit.repeat(MAX_REPLY_BYTES / unit.length);
    expect(readReply(`${filler}\n\nFinal answer: 4`)).toEqual({ column: 4 });
  });

  it('is read from its last part, or from an object that reaches into it', () => {
    const analysis = 'The centre is open. '.repeat(MAX_READ_CHARS / 10);
    expect(columnOf(`I play 2. ${analysis}`)).toBeNull();
    expect(columnOf(`${analysis}I play 2.`)).toBe(2);
    expect(columnOf(JSON.stringify({ column: 2, analysis }))).toBe(2);
  });

  it('loses its choice to a clause too long to read', () => {
    expect(columnOf(`3\n${'x'.repeat(MAX_CLAUSE_CHARS)}`)).toBe(3);
    expect(columnOf(`3\n${'x'.repeat(MAX_CLAUSE_CHARS + 1)}`)).toBeNull();
  });
});
