/** A position of the exam bank, with the solver's labels. */
import { z } from 'zod';
import { columnSchema, movesSchema } from '../game/board.ts';
import { levelSchema } from '../game/level.ts';

export const BANK_VERSIONS = [1] as const;
export const LATEST_BANK_VERSION = 1;

export const bankVersionSchema = z.literal(
  BANK_VERSIONS,
  `this release has no such version of the bank, only version ${BANK_VERSIONS.join(' and ')}`,
);
export type BankVersion = z.infer<typeof bankVersionSchema>;

export const themeSchema = z
  .enum(['horizontal', 'vertical', 'diagonal', 'block', 'trap', 'fork'])
  .describe(
    'What the answer does. It makes one line of four or three in that direction, or two threats (a fork); it blocks a four; or it avoids a longer forced loss or quietly sets one up (a trap).',
  );
export type Theme = z.infer<typeof themeSchema>;

export const examPositionSchema = z.object({
  moves: movesSchema,
  best_columns: z
    .array(columnSchema)
    .describe("The columns that keep the position's value. Bank 1 has exactly one."),
  level: levelSchema,
  theme: themeSchema,
});
export type ExamPosition = z.infer<typeof examPositionSchema>;

/**
 * The levels of an exam's positions, in the order in which they are asked. The cycle repeats. A score is the plain mean
 * over positions, so a level's share of the cycle is its weight. Published scores depend on it, so never edit it.
 */
export const LEVEL_CYCLE: readonly number[] = [
  2, 1, 4, 2, 3, 7, 2, 6, 1, 2, 9, 2, 4, 3, 2, 1, 5, 2, 8, 12, 2, 1, 4, 2, 3, 7, 2, 6, 1, 2, 11, 2, 4, 3, 2,
  1, 5, 2, 8, 10,
];
