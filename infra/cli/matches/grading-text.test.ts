import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { detailOf, type Grading } from '#contracts';
import { playOut, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { gradeText, gradingLines } from './grading-text.ts';

const log = playOut(X_WINS);
const grading: Grading = {
  grades: [{ ply: 5, grade: 'blunder', mattered: true, missed_win: false, missed_block: true }],
  values: ['win'],
  losing_ply: 5,
  accuracy_a: null,
  accuracy_b: 2 / 3,
};

test('names the losing move and both accuracies', () => {
  expect(gradingLines(detailOf(log, [], grading)).map(stripVTControlCharacters)).toEqual([
    'Losing move: ply 5, bob (O) in column 1.',
    'Accuracy: ada (X) had no choice that mattered, bob (O) 67%.',
  ]);
  expect(gradingLines(detailOf(log, [], { ...grading, losing_ply: null }))[0]).toBe('Losing move: none.');
});

test('a grade says what was missed', () => {
  expect(detailOf(log, [], grading).turns.slice(4, 6).map(gradeText)).toEqual([
    null,
    'blunder, missed block',
  ]);
});

test('grading is pending only once the match has ended', () => {
  expect(gradingLines(detailOf(log, [], null))).toEqual(['Grading is pending.']);
  expect(gradingLines(detailOf(playOut([3]), [], null))).toEqual([]);
});
