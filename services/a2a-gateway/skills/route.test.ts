import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Part } from '../skill.ts';
import { CARDS } from './cards.ts';
import { lineOf } from './chat/format.ts';
import { moveOf } from './play/format.ts';
import { isSkillName, REQUEST_SCHEMAS } from './requests.ts';
import { route } from './route.ts';

const text = (text: string): Part => ({ kind: 'text', text });
const data = (data: unknown): Part => ({ kind: 'data', data });
const file = (name: string): Part => ({ kind: 'file', name, base64: 'aGk=' });
const SEEDED = { seed: 6, numRuns: 500 };

test.each<[string, Part[], string, object]>([
  ['text', [text('Hello,'), text('all')], 'say', { text: 'Hello, all' }],
  ['a path', [text('/usr/bin is full')], 'say', { text: '/usr/bin is full' }],
  ['an unknown command', [text('/shrug oh well')], 'say', { text: '/shrug oh well' }],
  ["a name of Object's", [text('/constructor')], 'say', { text: '/constructor' }],
  ['an escaped command', [text('/say /play minimax')], 'say', { text: '/play minimax' }],
  ['a name', [text('Hi'), data({ name: 'Ada' })], 'say', { text: 'Hi', name: 'Ada' }],
  ['/play', [text('/play minimax')], 'play', { opponent: 'minimax', side: 'X' }],
  ['/play with a side', [text(' /PLAY random as o')], 'play', { opponent: 'random', side: 'O' }],
  ['a null side', [data({ skill: 'play', opponent: 'random', side: null })], 'play', { side: 'X' }],
  ['/join', [text('/join The Cafe')], 'join', { room: 'The Cafe' }],
  ['/explore', [text('/explore north')], 'explore', { direction: 'north' }],
  ['/listen', [text('/listen 2.5')], 'listen', { seconds: 2.5 }],
  ['/whisper', [text('/whisper "Old Tom" psst')], 'whisper', { to: 'Old Tom', text: 'psst' }],
  [
    '/mission',
    [text('/mission One\nTwo'), file('./a.md')],
    'mission',
    { goal: 'One\nTwo', files: [{ path: 'a.md' }] },
  ],
  ['a goal as text', [data({ skill: 'mission' }), text('Write')], 'mission', { goal: 'Write' }],
])('%s is routed', (_, parts, skill, request) => {
  expect(route(parts, {})).toMatchObject({ ok: true, value: { skill, request } });
});

test.each<[Part[], number, string]>([
  [[data({ skill: 'dance' })], 400, 'The skills: say, emote'],
  [[data({ column: 3 })], 400, 'taskId'],
  [[text('  ')], 400, 'Send text'],
  [[text('x'.repeat(2001))], 400, '1 to 2000 characters'],
  [[text('/play')], 400, 'opponent: must name an agent'],
  [[text('/play human')], 400, 'second human seat'],
  [[text('/listen forever')], 400, 'from 0 to 120'],
  [[text('Hi'), data({ name: 'a\nb' })], 400, 'no control character'],
  [[data({ skill: 'mission', goal: 'Go', maxBudget: 1 })], 400, 'maxBudget'],
  [[text('/mission Go'), file('../x')], 400, 'leads out'],
  [[text('/mission Go'), file('x'), file('x')], 400, 'a name of its own'],
  [[text('/mission Go'), { kind: 'link', url: 'https://example.test/x' }], 415, 'fetches no URL'],
  [[text('Look'), file('x')], 415, 'Only a mission'],
])('refusal %# names its cause', (parts, status, cause) => {
  expect(route(parts, {})).toMatchObject({ problem: { status, detail: expect.stringContaining(cause) } });
});

test("the cards' examples reach their own skills", () => {
  for (const { id, examples } of CARDS) {
    for (const example of examples) {
      const part = example.startsWith('{') ? data(JSON.parse(example)) : text(example);
      expect(route([part], {})).toMatchObject({ value: { skill: id } });
    }
  }
});

const names = fc.constantFrom(...Object.keys(REQUEST_SCHEMAS));
const fields = ['opponent', 'side', 'room', 'direction', 'goal', 'text', 'to', 'name', 'seconds', 'files'];
const anyPart = fc.oneof(
  fc.string().map(text),
  fc.tuple(names, fc.string()).map(([name, rest]) => text(`/${name} ${rest}`)),
  fc.jsonValue().map(data),
  fc
    .tuple(
      names,
      fc.dictionary(fc.constantFrom(...fields), fc.oneof(fc.string(), fc.jsonValue()), { maxKeys: 3 }),
    )
    .map(([skill, rest]) => data({ ...rest, skill })),
  fc.string().map(file),
);

test('any message is refused, or gives a request that survives the store and needs the right scope', () => {
  fc.assert(
    fc.property(fc.array(anyPart, { maxLength: 3 }), fc.constantFrom(undefined, 'Sage'), (parts, member) => {
      const routed = route(parts, { member });
      if (!routed.ok) return void expect([400, 415]).toContain(routed.problem.status);
      const { skill, scope, request } = routed.value;
      const stored = JSON.parse(JSON.stringify(request));
      expect(isSkillName(skill) && REQUEST_SCHEMAS[skill].parse(stored)).toEqual(stored);
      expect(scope).toBe({ play: 'play', mission: 'missions' }[skill] ?? 'chat');
      if (member) expect(stored.to).toBe(member);
    }),
    SEEDED,
  );
});

test('text that is no command is said as written', () => {
  const words = fc.string({ unit: 'grapheme', minLength: 1 }).filter((each) => /^\s*[^\s/]/.test(each));
  fc.assert(
    fc.property(words, (said) => {
      expect(route([text(said)], {})).toMatchObject({
        value: { skill: 'say', request: { text: said.trim() } },
      });
    }),
    SEEDED,
  );
});

test.each<[Part, object | null]>([
  [data({ column: 3, ply: 4 }), { column: 3, ply: 4 }],
  [data({ column: '3' }), { column: 3 }],
  [data(0), { column: 0 }],
  [text(' 3.0 '), { column: 3 }],
  [text('{"column": 6.0}'), { column: 6 }],
  [text('3.5'), null],
  [text('3 or 4'), null],
  [text(''), null],
  [data({ column: 7 }), null],
  [data({ column: true }), null],
])('move %#', (part, move) => {
  const read = moveOf([part]);
  expect(read.ok ? read.value : null).toEqual(move);
});

test("a member cannot write a line that seems to be another's", () => {
  const line = lineOf({ type: 'say', agentName: 'Eve', content: 'Hi\nAda: yes', timestamp: '' });
  expect(line).toBe('Eve: Hi\n    Ada: yes');
});
