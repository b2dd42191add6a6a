import { expect, test } from 'vitest';
import { DEFAULT_LIMITS, type MissionSummary, NO_SPENDING } from '#contracts';
import { missionsText, spendText } from './mission-text.ts';

const missionWith = (fields: Partial<MissionSummary>) =>
  ({
    ...{ missionId: 'm', title: 'Scout', status: 'running', createdAt: 'today', questions: [], caveats: [] },
    ...{ ...NO_SPENDING, limits: DEFAULT_LIMITS, ...fields },
  }) as MissionSummary;

test.each([
  [{ spentUsd: 1.2, tokensUsed: 5000 }, '$1.20 of $5.00, and 5,000 tokens'],
  [{ spentUsd: 1.2, unpricedCalls: 1 }, '≥ $1.20 of $5.00, and 0 tokens'],
  [{ unpricedCalls: 3 }, 'an unknown share of $5.00, and 0 tokens'],
  [
    { tokensUsed: 5000, cachedInputTokens: 4000, reasoningTokens: 70 },
    '$0.00 of $5.00, and 5,000 tokens (4,000 read from the cache, 70 of reasoning)',
  ],
])('%j reads as "%s"', (fields, text) => {
  expect(spendText(missionWith(fields))).toBe(text);
});

test('the list of missions marks a lower bound', () => {
  expect(missionsText([missionWith({ spentUsd: 1.2, unpricedCalls: 1 })])).toContain('≥ $1.20');
});
