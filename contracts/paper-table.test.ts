import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import type { Rating } from './leaderboard.ts';
import { methodOf, paperTable } from './paper-table.ts';
import { NO_SPEND } from './spend.ts';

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
  wins: 30,
  draws: 1,
  losses: 9,
  accuracy: 0.8123,
  accuracy_low: 0.7,
  accuracy_high: 0.9,
  blunder_rate: 0.1,
  unreadable_rate: 0,
  forfeits: 2,
  median_latency_ms: 900,
  tokens_per_game: 100,
  cost_per_game_usd: 0.012345,
  spend: NO_SPEND,
  ...more,
});

test('a row has the interval, the games and the cost', () => {
  expect(paperTable('markdown', [rating()]).split('\n')[2]).toBe(
    '| 1 | big\\_one | m | 1620 | 1541 to 1700 | 40 (38) | 30–1–9 | 2 | 81.2% | 0.0123 |',
  );
  const unknown = rating({ provisional: true, accuracy: null, cost_per_game_usd: null });
  expect(paperTable('latex', [unknown])).toContain(
    String.raw`1 & big\_one & m & 1620\textsuperscript{\dag} & 1541 to 1700 & 40 (38) & 30--1--9 & 2 & n/a & n/a \\`,
  );
});

test('LaTeX gets every special character as text', () => {
  const table = paperTable('latex', [rating({ model: '\\a{b}&%$#~^<|>--\nc' })]);
  expect(table).toContain(
    String.raw`\textbackslash{}a\{b\}\&\%\$\#\textasciitilde{}\textasciicircum{}\textless{}\textbar{}\textgreater{}-{}- c`,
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

test('the method owns up to an unfinished tournament, and to games that are not graded yet', () => {
  const method = methodOf([rating({ graded_games: 3 })], {
    format: 'gauntlet',
    pairs: 10,
    seed: 7,
    played: 40,
    total: 60,
  });
  expect(method).toMatch(
    /gauntlet: 40 of 60 games played, 10 openings .*seed 7.*Bradley–Terry.*not graded yet/,
  );
});
