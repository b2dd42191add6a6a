/** A question is one try at asking one agent one position. */
import type { Examinee, ExamQuestion, ExamState } from '#contracts';

export function examineeOf({ entrants }: ExamState, { entrant }: Pick<ExamQuestion, 'entrant'>): Examinee {
  const found = entrants[entrant];
  if (!found) throw new RangeError(`The exam has no entrant ${entrant}`);
  return found;
}

/** The question's id in the log of answers, and the key of its job. */
export function questionId(exam_id: string, question: ExamQuestion): string {
  return `${exam_id}.${question.entrant}-${question.number}-${question.try}`;
}

/** Whether the two are tries of the same agent at the same position. */
export function isSamePosition(a: ExamQuestion, b: ExamQuestion): boolean {
  return a.entrant === b.entrant && a.number === b.number;
}

/** Packs the numbers of the positions that have a reusable answer, for `Examinee.reusable`. */
export function packNumbers(numbers: readonly number[]): string | undefined {
  if (numbers.length === 0) return undefined;
  const bytes = Buffer.alloc((Math.max(...numbers) >> 3) + 1);
  for (const number of numbers) bytes[number >> 3] = (bytes[number >> 3] ?? 0) | (1 << (number & 7));
  return bytes.toString('base64');
}

/**
 * Whether an earlier exam's answer is to close this question. Only a first try is reused, because a second try means
 * that history no longer offered that answer.
 */
export function isReused(state: ExamState, question: ExamQuestion): boolean {
  const { reusable } = examineeOf(state, question);
  if (!reusable || question.try > 0) return false;
  // Four characters of base64 hold 24 bits, so only those four are decoded.
  const [start, bit] = [4 * Math.floor(question.number / 24), question.number % 24];
  const byte = Buffer.from(reusable.slice(start, start + 4), 'base64')[bit >> 3] ?? 0;
  return (byte & (1 << (bit & 7))) !== 0;
}

/** Whether the question takes a call that counts towards the exam's limits. */
export function needsCall(state: ExamState, question: ExamQuestion): boolean {
  return examineeOf(state, question).kind !== 'builtin' && !isReused(state, question);
}
