import { expect, test } from 'vitest';
import {
  CELLS,
  detailOf,
  detailOfReplay,
  type Grading,
  MAX_REPORT_ANSWERS,
  MAX_REPORT_MATCHES,
  MAX_REPORT_TEXT_BYTES,
  manifestSchema,
  replaySchema,
  summaryOf,
} from '#contracts';
import { attemptOf, DRAWN_GAME, playOut } from '../../../contracts/testing/fixtures.ts';
import { setupOf } from './privacy.ts';
import { answerElements, matchElements, ReportLimits } from './records.ts';

// The longest game there is, with every kind of grade.
const events = playOut(DRAWN_GAME);
const grading: Grading = {
  grades: DRAWN_GAME.map((_, ply) => ({
    ply,
    grade: (['best', 'mistake', 'blunder'] as const)[ply % 3]!,
    mattered: ply % 2 === 0,
    missed_win: ply % 5 === 0,
    missed_block: ply % 7 === 0,
    level: ply % 4 === 0 ? 2 : null,
  })),
  values: Array(CELLS + 1).fill('draw'),
  losing_ply: null,
  accuracy_a: 1 / 3,
  accuracy_b: 2 / 3,
};
const exported = { match: summaryOf(events.at(-1)!), grading };

async function recordsOf(elements: AsyncIterable<string>) {
  const records: string[] = [];
  for await (const element of elements) records.push(element.replace(/^<[^>]*>|<\/script>\n$/g, ''));
  return records;
}

test('a replay keeps every grade, and a thousand of the longest leave 2 MB of 5 for the viewer', async () => {
  const [record = ''] = await recordsOf(matchElements(null, [exported], new ReportLimits(false)));
  const detail = detailOf(events, [], grading);
  expect(detailOfReplay(replaySchema.parse(JSON.parse(record)))).toEqual({
    ...detail,
    turns: detail.turns.map((turn) => ({ ...turn, attempts: [] })),
  });
  expect(record.length).toBeLessThan(3000);
});

test.each([
  [MAX_REPORT_MATCHES, []],
  [MAX_REPORT_MATCHES + 1, ['matches']],
])('%i matches reach the limits %j', async (count, reached) => {
  const limits = new ReportLimits(false);
  const matches = Array(count).fill({ ...exported, grading: null });
  expect((await recordsOf(matchElements(null, matches, limits))).length).toBe(MAX_REPORT_MATCHES);
  expect([...limits.reached]).toEqual(reached);
});

test('answers stop at their limit, and lose their texts at the limit on those', async () => {
  const limits = new ReportLimits(true);
  limits.admit('x'.repeat(MAX_REPORT_TEXT_BYTES - 1000));
  const answers = Array(MAX_REPORT_ANSWERS + 1).fill({ attempt: attemptOf({ reply: 'y'.repeat(600) }) });
  const records = await recordsOf(answerElements(answers, limits));
  expect(records.length).toBe(MAX_REPORT_ANSWERS);
  expect(records.filter((record) => record.includes('yyy')).length).toBe(1);
  expect([...limits.reached]).toEqual(['texts', 'answers']);
});

test('without replies, a manifest stays valid and only its harmless settings are shown', () => {
  const shown = { provider: 'openai', temperature: 0.5, reasoning_effort: 'low' };
  const hidden = { system: 'secret', base_url: 'secret', extra_body: { a: 'secret' }, added_later: 'secret' };
  const agents = [{ id: 'ada', configuration: { ...shown, ...hidden } }];
  const manifest = manifestSchema.parse({ manifest_version: 1, kind: 'exam', seed: 1, agents, request: {} });
  const setup = setupOf(manifest, false);
  expect(JSON.stringify(setup)).not.toContain('secret');
  expect(setup.settings).toEqual({ ada: shown });
  expect(manifestSchema.parse(setup.manifest)).toEqual(setup.manifest);
  expect(setupOf(manifest, true).manifest).toEqual(manifest);
});
