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
