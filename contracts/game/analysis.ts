/** The exact values of positions, and the grades that follow from them. */
import { z } from 'zod';
import { request } from '../bus/specs.ts';
import { CELLS, columnSchema, movesSchema, whyUnplayable } from './board.ts';
import { levelSchema } from './level.ts';

export const valueSchema = z.enum(['win', 'draw', 'loss']);
export type Value = z.infer<typeof valueSchema>;

/** The moves of a legal, unfinished game. */
export const positionSchema = z
  .array(z.number('a column is a whole number from 0 to 6'))
  .superRefine((moves, context) => {
    const message = whyUnplayable(moves.slice(0, CELLS));
    if (message) context.addIssue({ code: 'custom', message });
  })
  .pipe(movesSchema);

export const analysisSchema = z.object({
  value: valueSchema.describe('For the player to move, under perfect play.'),
  columns: z
    .array(valueSchema.nullable())
    .describe('For the same player, after each column; null if it is full.'),
  distance: z
    .int()
    .optional()
    .describe('On request: the plies left, with the fastest win and the longest defence.'),
  distances: z
    .array(z.int().nullable())
    .optional()
    .describe('The same for each column, counting its own ply.'),
});
export type Analysis = z.infer<typeof analysisSchema>;

export const gradeSchema = z
  .enum(['best', 'mistake', 'blunder'])
  .describe(
    "best keeps the position's value, mistake turns a win into a draw, and blunder turns either into a loss.",
  );
export type Grade = z.infer<typeof gradeSchema>;

export const moveGradeSchema = z.object({
  ply: z.int(),
  grade: gradeSchema,
  mattered: z.boolean().describe("Whether any open column would have lowered the position's value."),
  missed_win: z.boolean().describe('There was a win in one, and this was not it.'),
  missed_block: z
    .boolean()
    .describe('The opponent threatened a win in one, and this neither won nor blocked one.'),
  level: levelSchema
    .nullable()
    .optional()
    .describe(
      "The position's level. Null if it has none or the move did not matter, and absent in events of release 0.1.0.",
    ),
});
export type MoveGrade = z.infer<typeof moveGradeSchema>;

const accuracySchema = z.number().nullable();

export const gradingSchema = z.object({
  grades: z.array(moveGradeSchema).describe('One for each move after the opening.'),
  values: z.array(valueSchema).describe("The game's value for X after 0, 1, 2 … moves."),
  losing_ply: z.int().nullable().describe("The loser's last move from a position that was not yet lost."),
  accuracy_a: accuracySchema.describe("The share of X's moves that were best, among those that mattered."),
  accuracy_b: accuracySchema.describe('The same for O. Null when no choice mattered.'),
});
export type Grading = z.infer<typeof gradingSchema>;

export const ANALYSE = {
  ...request(
    'analyst',
    'analyse',
    z.object({ moves: positionSchema, distance: z.boolean() }),
    analysisSchema,
  ),
  timeoutMs: 30_000,
};

/** The columns that the `perfect` bot may choose from. The analyst gives this request the highest priority. */
export const BEST_COLUMNS = {
  ...request('analyst', 'best-columns', z.object({ moves: positionSchema }), z.array(columnSchema)),
  timeoutMs: 10_000,
};

export const MAX_SOLVED_AT_ONCE = 16;

const solvedPositionSchema = analysisSchema
  .pick({ value: true, columns: true })
  .extend({ moves: movesSchema });
export type SolvedPosition = z.infer<typeof solvedPositionSchema>;

/** Analyses positions for an export. The analyst gives this request the low priority of grading. */
export const SOLVE_POSITIONS = {
  ...request(
    'analyst',
    'solve-positions',
    z.array(positionSchema).max(MAX_SOLVED_AT_ONCE),
    z.array(solvedPositionSchema),
  ),
  timeoutMs: 240_000,
};

/** The levels of the positions before some plies of a game, for gradings that lack them. It has the lowest priority. */
export const FIND_LEVELS = {
  ...request(
    'analyst',
    'find-levels',
    z.object({ moves: movesSchema, plies: z.array(z.int().min(0).max(CELLS)).max(CELLS) }),
    z.array(levelSchema.nullable()),
  ),
  timeoutMs: 120_000,
};
