/** The exam bank, and the draw of an exam's positions from a seed. docs/internals/exam-bank.md describes both. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { groupBy, memoize, sortBy } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import {
  ALL_COLUMNS,
  type BankVersion,
  type ExamPosition,
  examPositionSchema,
  LEVEL_CYCLE,
  MAX_EXAM_POSITIONS,
} from '#contracts';
import { packageRoot } from '#kit';

/** Every position of a bank, in the file's order. */
export const readBank = memoize((bank: BankVersion): readonly ExamPosition[] => {
  const file = join(packageRoot, `services/game-engine/exams/bank-v${bank}.jsonl.gz`);
  const lines = gunzipSync(readFileSync(file)).toString().trimEnd().split('\n');
  return lines.map((line) => examPositionSchema.parse(JSON.parse(line)));
});

/** More than the exams that may be unfinished by default, so that none has to be drawn again while it runs. */
const MAX_CACHED_DRAWS = 128;

const draws = new LRUCache<string, { drawn: ExamPosition[]; rest: Iterator<ExamPosition, never> }>({
  max: MAX_CACHED_DRAWS,
});

/** The position with this number, counted from 0, in the exam that a seed draws. */
export function positionAt(bank: BankVersion, seed: number, number: number): ExamPosition {
  const key = `${bank} ${seed}`;
  const { drawn, rest } = draws.get(key) ?? { drawn: [], rest: draw(bank, seed) };
  draws.set(key, { drawn, rest });
  while (drawn.length <= number && number < MAX_EXAM_POSITIONS) drawn.push(rest.next().value);
  const position = drawn[number];
  if (!position) throw new RangeError(`An exam has no position ${number}`);
  return position;
}

/**
 * Draws without replacement, by SHA-256, which any language can reproduce. Levels follow `LEVEL_CYCLE`. The answer is in
 * the column that has been the answer least often, first in the whole exam and then at that level.
 */
function* draw(bank: BankVersion, seed: number): Generator<ExamPosition, never> {
  const undrawn = groupBy(readBank(bank), ({ level, best_columns }) => `${level} ${best_columns}`);
  const uses = ALL_COLUMNS.map((column) => ({ column, total: 0, byLevel: new Map<number, number>() }));
  for (let number = 0; ; number++) {
    const hash = createHash('sha256').update(`${seed}:${number}`).digest();
    const level = LEVEL_CYCLE[number % LEVEL_CYCLE.length] ?? 0;
    const [least] = sortBy(uses, [
      ({ total }) => total,
      ({ byLevel }) => byLevel.get(level) ?? 0,
      ({ column }) => hash.readUInt32BE(4 + 4 * column),
    ]);
    const choices = undrawn[`${level} ${least?.column}`] ?? [];
    const [position] = choices.splice(hash.readUInt32BE(0) % choices.length, 1);
    if (!least || !position) throw new RangeError(`Bank ${bank} has run out of positions of level ${level}`);
    least.total++;
    least.byLevel.set(level, (least.byLevel.get(level) ?? 0) + 1);
    yield position;
  }
}
