import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { NO_SPEND } from '../agents/spend.ts';
import { examPaperTable, pointsRangeText } from './paper-table.ts';

const PAID = { calls: 4, known_cost_usd: 0.5, unpriced_calls: 1 };

const resultOf = (agent: string, score: number | null, rest = {}) => ({
  agent,
  models: [],
  answered: 4,
  right: 2,
  score,
  low: score === null ? null : score - 5,
  high: score === null ? null : score + 5,
  gap_to_next: null,
  by_level: [{ level: 2, score }],
  by_theme: [],
  outcomes: {},
  illegal_rate: 0.25,
  unreadable_rate: 0,
  reused: 0,
  spend: NO_SPEND,
  answers_spend: NO_SPEND,
  ...rest,
});

const EXAM = {
  status: 'cancelled',
  positions: 4,
  bank: 1,
  seed: 9,
  answered: 8,
  total: 12,
  spend: NO_SPEND,
  results: [
    resultOf('ada_1', -0.01, {
      models: ['=m|1'],
      reused: 4,
      answers_spend: PAID,
      gap_to_next: { difference: 0, low: -9.04, high: 9.06 },
    }),
    resultOf('bob', -0.01),
    resultOf('eve', null, { answered: 0, right: 0, illegal_rate: null, unreadable_rate: null }),
  ],
};

test('a table shares ranks, counts reused answers in the cost, and marks what is provisional', () => {
  const [, , ada, bob, eve, , caption] = examPaperTable('markdown', EXAM).split('\n');
  expect(ada).toBe(
    '| 1 | ada\\_1 | =m\\|1 | 0.0 | -5.0 to 5.0 | 0.0 (-9.0 to 9.1) | 2/4 | 25.0% | 0% | ≥ 0.5 |',
  );
  expect(bob).toMatch(/^\| 1 \| bob /);
  expect(eve).toMatch(/^\| n\/a \| eve \| {2}\| n\/a† /);
  expect(caption).toMatch(
    /bank 1 \(seed 9\).*4 answers came from.*lower bound.*was cancelled. It has 8 of 12/,
  );
});

test('a caption warns of an agent for which several models answered', () => {
  const results = [resultOf('ada', 50, { models: ['v1', 'v2'], mixed_models: true }), resultOf('bob', 40)];
  const table = examPaperTable('markdown', { ...EXAM, results });
  expect(table.match(/Several models answered for \w+/g)).toEqual(['Several models answered for ada']);
});

test('CSV has the unrounded figures, and no cell that a spreadsheet would run', () => {
  expect(parse(examPaperTable('csv', EXAM), { columns: true })).toMatchObject([
    { model: "'=m|1", score: '-0.01', spent_usd: '0', answers_cost_usd: '0.5', score_level_2: '-0.01' },
    { provisional: 'false' },
    { rank: '', score: '', provisional: 'true' },
  ]);
});

test.each([
  [0.0451, 48.21, '0.045 to 48.2'],
  [-30, -0.02, '-30.0 to -0.02'],
  [-1e-15, 0.26, '0.0 to 0.3'],
])('the interval from %d to %d shows on which side of 0 it lies', (low, high, text) => {
  expect(pointsRangeText({ low, high })).toBe(text);
});
