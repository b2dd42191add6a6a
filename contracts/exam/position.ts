/** A position of the exam bank, with the solver's labels. */
import { z } from 'zod';
import { columnSchema, movesSchema } from '../game/board.ts';
import { levelSchema } from '../game/level.ts';

export const BANK_VERSIONS = [1] as const;
export const LATEST_BANK_VERSION = 1;

export const bankVersionSchema = z.literal(
  BANK_VERSIONS,
  `the bank's version is ${BANK_VERSIONS.join(' or ')}`,
);
export type BankVersion = z.infer<typeof bankVersionSchema>;

export const themeSchema = z.enum(['horizontal', 'vertical', 'diagonal', 'block', 'trap', 'fork']);
export type Theme = z.infer<typeof themeSchema>;

export const examPositionSchema = z.object({
  moves: movesSchema,
  best_columns: z.array(columnSchema).describe("The columns that keep the position's value."),
  level: levelSchema,
  theme: themeSchema,
});
export type ExamPosition = z.infer<typeof examPositionSchema>;

/**
 * The levels of an exam's positions, in the order in which they are asked. The cycle repeats. A score is the plain mean
 * over positions, so a level's share of the cycle is its weight. Published scores depend on it, so never edit it.
 */
export const LEVEL_CYCLE: readonly number[] = [2, 5, 1, 4, 7, 3, 2, 6, 9, 4, 1, 8, 3, 2, 11, 5, 4, 10, 6, 12];
