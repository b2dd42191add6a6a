import { expect, test } from 'vitest';
import { DEFAULT_LIMITS, MAX_BRIEF_CHARS, MAX_FILE_BYTES } from '#contracts';
import { filesProblem, raisedLimit, readLimits, textProblem } from './form-input.ts';

test('an empty limit is left out, and one that is wrong holds the form', () => {
  expect(readLimits({ maxBudgetUsd: ' $2.50', maxTurns: '' })).toEqual({ maxBudgetUsd: 2.5 });
  for (const maxTurns of ['0', '1.5', '1,500', '1e3', '-1', '1000001'])
    expect(readLimits({ maxTurns })).toBeNull();
});

test('the offered limit is past what was used, and within what is allowed', () => {
  const limits = { ...DEFAULT_LIMITS, maxBudgetUsd: 0.01, maxAgents: 600 };
  const mission = { limits, spentUsd: 0.0312, tokensUsed: 0, agentCount: 600, turnsUsed: 300 };
  expect(raisedLimit(mission, 'maxBudgetUsd')).toBe(0.07);
  expect(raisedLimit(mission, 'maxTurns')).toBe(600);
  expect(raisedLimit(mission, 'maxAgents')).toBe(1000);
});

test('a goal past its size is named', () => {
  expect(textProblem(' ')).toBeUndefined();
  expect(textProblem('x'.repeat(MAX_BRIEF_CHARS + 1))).toContain(`at most ${MAX_BRIEF_CHARS}`);
});

test('files are checked together with those that the mission holds', () => {
  const filesOf = (count: number, size: number) =>
    Array.from({ length: count }, (_, index) => ({ path: `${index}.bin`, size }));
  const full = filesOf(5, MAX_FILE_BYTES);
  expect(filesProblem(filesOf(1, MAX_FILE_BYTES), full)).toBeUndefined();
  expect(filesProblem([{ path: 'more', size: 1 }], full)).toContain('at most 50 MB');
  expect(filesProblem(filesOf(1, MAX_FILE_BYTES + 1))).toContain('0.bin is over 10 MB');
  expect(filesProblem(filesOf(1001, 0))).toContain('at most 1000');
  expect(filesProblem([{ path: 'a\\b', size: 1 }])).toContain('backslash');
});
