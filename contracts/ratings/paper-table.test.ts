import { parse } from 'csv-parse/sync';
import { sum, unzip } from 'es-toolkit';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { ALL_LEVELS } from '../game/level.ts';
import type { Rating } from './leaderboard.ts';
import { methodOf, paperTable, rankOf } from './paper-table.ts';

const TOKENS = {
  input: 1000,
  output: 3000,
  cached_input: 800,
  cache_write: null,
  reasoning: 2000,
  unreported_calls: 0,
};

const rating = (more: Partial<Rating> = {}): Rating => ({
  agent: 'big_one',
  aliases: [],
  config_id: '0123456789ab',
  kind: 'api',
  model: 'm',
  rating: 1620.4,
  low: 1540.6,
  high: 1700.2,
  group: 1,
  first_move_advantage: 40,
  provisional: false,
  games: 40,
  distinct_games: 38,
  graded_games: 40,
  own_table_only: false,
  wins: 30,
  draws: 1,
  losses: 9,
  accuracy: 0.8123,
  accuracy_low: 0.7,
  accuracy_high: 0.9,
  lead: 35.2,
  lead_low: -20.4,
  lead_high: 90.8,
  anchored_to: null,
  is_anchor: false,
  tactical_games: 40,
  tactical_accuracy: 0.9,
  tactical_accuracy_low: 0.8,
  tactical_accuracy_high: 0.95,
  tactical_levels: [],
  blunder_rate: 0.1,
  unreadable_rate: 0,
  token_limit_rate: 0.125,
  column_full_rate: 0.02,
  forfeits: 2,
  median_latency_ms: 900,
  tokens_per_game: 100,
  tokens: TOKENS,
  cost_per_game_usd: 0.012345,
  known_cost_per_game_usd: 0.012345,
  cost_is_lower_bound: false,
  spend: { calls: 400, known_cost_usd: 0.4938, unpriced_calls: 0 },
  ...more,
});

test('a row has the interval, the games and the cost', () => {
  expect(paperTable('markdown', [rating()]).split('\n')[2]).toBe(
    '| 1 | big\\_one | m | 1620 | 1541 to 1700 | 35 (-20 to 91) | 40 (38) | 30–1–9 | 2 | 0% | 12.5% | 2.0% | 81.2% | 90.0% | 0.0123 |',
  );
  const unknown = rating({
    provisional: true,
    accuracy: null,
    spend: { calls: 9, known_cost_usd: 0, unpriced_calls: 9 },
  });
  expect(paperTable('latex', [unknown]).match(/1 & big.*/g)).toEqual([
    String.raw`1 & big\_one & m & 1620\textsuperscript{\dag} & 1541 to 1700 & 35 (-20 to 91) & 40 (38) & 30--1--9 & 2 \\`,
    String.raw`1 & big\_one & 0\% & 12.5\% & 2.0\% & n/a & 90.0\% & n/a \\`,
  ]);
});

test('one call of unknown cost makes the cost a lower bound in every format', () => {
  const spend = { calls: 400, known_cost_usd: 48, unpriced_calls: 1 };
  const rows = [rating({ spend, tokens: { ...TOKENS, unreported_calls: 1 } })];
  expect(paperTable('markdown', rows)).toMatch(/\| ≥ 1\.2 \|.*≥ is a lower bound/s);
  expect(paperTable('latex', rows)).toMatch(/\$\\geq\$ is a lower bound.*& \$\\geq\$ 1\.2 /s);
  expect(parse(paperTable('csv', rows), { columns: true })).toMatchObject([
    {
      cost_per_game_usd: '1.2',
      cost_is_lower_bound: 'true',
      tokens_per_game: '100',
      tokens_is_lower_bound: 'true',
    },
  ]);
  expect(methodOf([rating()])).not.toContain('lower bound');
});

test('CSV has each kind of token and of bad reply, and leaves what is unknown empty', () => {
  const unknown = rating({
    spend: { calls: 9, known_cost_usd: 0, unpriced_calls: 9 },
    tokens: { ...TOKENS, input: 0, output: 0, unreported_calls: 9 },
  });
  expect(parse(paperTable('csv', [rating(), unknown]), { columns: true })).toMatchObject([
    {
      cost_is_lower_bound: 'false',
      tokens_is_lower_bound: 'false',
      input_tokens_per_game: '25',
      output_tokens_per_game: '75',
      cached_input_tokens_per_game: '20',
      cache_write_tokens_per_game: '',
      reasoning_tokens_per_game: '50',
      unreadable_rate: '0',
      token_limit_rate: '0.125',
      column_full_rate: '0.02',
    },
    { cost_per_game_usd: '', tokens_per_game: '', input_tokens_per_game: '' },
  ]);
});

test('LaTeX gets every special character as text', () => {
  const table = paperTable('latex', [rating({ model: '\\a{b}&%$#' }), rating({ model: '~^<|>--\nc' })]);
  expect(table).toContain(String.raw`\textbackslash{}a\{b\}\&\%\$\#`);
  expect(table).toContain(
    String.raw`\textasciitilde{}\textasciicircum{}\textless{}\textbar{}\textgreater{}-{}- c`,
  );
  expect(table).toMatch(/^[ -~\n]+$/);
});

test('any name of a model is read back from Markdown and from CSV as it was', () => {
  const markdown = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(fc.stringMatching(/^x[!-~]{0,20}$/), (model) => {
      const rows = [rating({ model })];
      expect(markdown.render(paperTable('markdown', rows))).toContain(
        `>${markdown.utils.escapeHtml(model)}</td>`,
      );
      expect(parse(paperTable('csv', rows), { columns: true })).toMatchObject([{ model, low: '1540.6' }]);
    }),
    { seed: 8 },
  );
});

test('a spreadsheet gets no formula, and a negative rating stays a number', () => {
  const table = paperTable('csv', [rating({ model: '=1+1', low: -5 })]);
  expect(parse(table, { columns: true })).toMatchObject([{ model: "'=1+1", low: '-5' }]);
});

test('a spreadsheet gets no config_id that it would read as a number', () => {
  const table = paperTable('csv', [rating({ config_id: '123456789e12' })]);
  expect(parse(table, { columns: true })).toMatchObject([{ config_id: "'123456789e12" }]);
});

const TOURNAMENT = {
  format: 'gauntlet',
  pairs: 10,
  seed: 7,
  played: 40,
  total: 60,
  status: 'paused',
  voided: false,
  spend: { calls: 80, known_cost_usd: 4.5, unpriced_calls: 1 },
} as const;

test.each(['paused', 'cancelled', 'running'] as const)(
  'the caption of a %s tournament claims no openings, and gives its spend',
  (status) => {
    const method = methodOf([rating(), rating()], [{ ...TOURNAMENT, status }]);
    expect(method).toMatch(
      new RegExp(`gauntlet: 40 of 60 games played, .*${status}.*seed 7.*spend: ≥ \\$4.50 in 80`),
    );
    expect(method).not.toMatch(/opening|left out/);
  },
);

test('a pooled caption gives each design and one total, and leaves out what is void', () => {
  const whole = { ...TOURNAMENT, total: 40, status: 'finished' } as const;
  expect(methodOf([rating(), rating()], [whole, whole, { ...whole, voided: true }])).toMatch(
    /Pooled from 2 .*(40 games, 10 openings.*){2}1 void tournament left out. 40 games left out.*≥ \$9.00/,
  );
});

test('every format marks provisional accuracy and a time handicap', () => {
  const rows = [rating({ graded_games: 3, own_table_only: true })];
  expect(paperTable('markdown', rows)).toMatch(/81\.2%‡.*less time.*‡ Provisional accuracy/s);
  expect(paperTable('latex', rows)).toMatch(/less time.*81\.2\\%\\textsuperscript\{\\ddag/s);
  expect(parse(paperTable('csv', rows), { columns: true })).toMatchObject([
    { accuracy_is_provisional: 'true', own_table_only: 'true' },
  ]);
});

test('ratings that are shown alike share a rank', () => {
  const rows = [1600.2, 1599.9, 1599.4].map((elo) => rating({ rating: elo }));
  expect(rows.map((row) => rankOf(row, rows))).toEqual([1, 1, 3]);
});

test('a caption names the anchor, and the groups that it does not reach', () => {
  const anchor = rating({ rating: 1000, is_anchor: true, anchored_to: 'big_one' });
  const table = paperTable('markdown', [anchor]);
  expect(table).toMatch(
    /\| 1000 \| anchor \|.*The anchor, big\\_one, is pinned at 1000, .* difference from it/s,
  );
  expect(table).not.toMatch(/centred|from the mean/);
  expect(methodOf([anchor, rating({ agent: 'far', group: 2 })])).toContain('Only group 1 is anchored');
});

test('every format has accuracy by level, which is provisional while games lack levels', () => {
  const tactical_levels = [
    { level: 1, moves: 1000, best: 999 },
    { level: 4, moves: 4, best: 1 },
  ];
  const rows = [
    rating({ tactical_levels }),
    rating({ agent: 'old', tactical_games: 0, tactical_accuracy: null }),
  ];
  expect(paperTable('markdown', rows)).toMatch(
    /81\.2% \| n\/a‡.*Level 1 \| Level 4 .*\| 99% \(1000\) \| 25% \(4\) \|.*‡ Provisional/s,
  );
  expect(paperTable('latex', rows)).toContain(String.raw`99\% (1000) & 25\% (4) \\`);
  expect(parse(paperTable('csv', rows), { columns: true })).toMatchObject([
    {
      lead_low: '-20.4',
      tactical_accuracy: '0.9',
      level_1_accuracy: '0.999',
      level_2_accuracy: '',
      level_4_moves: '4',
    },
    { accuracy_is_provisional: 'false', tactical_accuracy_is_provisional: 'true' },
  ]);
});

/** Widths in ems from the font cmr7, rounded up. Any other character is taken to be as wide as `m`. */
const CMR7 = {
  ',.:[]ilfj- ': 0.39,
  'I()rts': 0.46,
  'cez$*/0123456789ago–†‡_': 0.57,
  JkqvxySbdhnpu: 0.63,
  ZLFEPBCTwRAHNUVXYDKOQG: 0.89,
  MW: 1.15,
};
const ARTICLE_WIDTH_PT = 345;

function widthOfCell(cell: string) {
  const text = cell
    .replace(/\\textsuperscript\{.*?\}/g, '†')
    .replaceAll('$\\geq$', '≥')
    .replaceAll('--', '–')
    .replaceAll('{}', '')
    .replaceAll('\\', '');
  const emsOf = (character: string) =>
    Object.entries(CMR7).find(([all]) => all.includes(character))?.[1] ?? 0.94;
  return 7 * [...text].reduce((sum, character) => sum + emsOf(character), 0);
}

test('every LaTeX table fits a one-column article, whatever the names', () => {
  const name = fc.stringMatching(/^[A-Za-z0-9][\w.-]{0,63}$/, { size: 'max' });
  const row = fc.record({
    agent: name,
    model: name,
    group: fc.constantFrom(1, 2),
    games: fc.integer({ min: 40, max: 1e6 }),
  });
  const tactical_levels = ALL_LEVELS.map((level) => ({ level, moves: 123_456, best: 123_456 }));
  fc.assert(
    fc.property(fc.array(row, { minLength: 1 }), (rows) => {
      const table = paperTable(
        'latex',
        rows.map((more) => rating({ ...more, tactical_levels })),
      );
      const boxes = [...table.matchAll(/\\parbox\[t\]\{(\d+)pt\}\{\\raggedright (.*?)\\strut\}/g)];
      for (const [, width, text] of boxes)
        expect(Math.max(...text!.split('\\allowbreak{}').map(widthOfCell))).toBeLessThan(Number(width));
      for (const panel of table.match(/\\toprule.*?\\bottomrule/gs)!) {
        const widths = panel
          .match(/\S.*(?= \\\\$)/gm)!
          .map((line) =>
            line
              .split(' & ')
              .map((cell) => Number(/^\\parbox\[t\]\{(\d+)/.exec(cell)?.[1] ?? widthOfCell(cell))),
          );
        expect(sum(unzip(widths).map((column) => 6 + Math.max(...column)))).toBeLessThan(ARTICLE_WIDTH_PT);
      }
    }),
    {
      seed: 16,
      numRuns: 30,
      examples: [[[{ agent: 'W'.repeat(64), model: 'm'.repeat(64), group: 2, games: 40 }]]],
    },
  );
});
