/** A match as a report stores it. Grades are tuples, because their field names would be half of the file. */
import { z } from 'zod';
import { type Grading, gradeSchema, gradingSchema } from '../game/analysis.ts';
import { playerAt } from '../game/board.ts';
import { levelSchema } from '../game/level.ts';
import {
  type MatchDetail,
  type MatchSummary,
  matchSummarySchema,
  type Turn,
  turnSchema,
} from '../match/history.ts';

const flagSchema = z.literal([0, 1]);

export const replaySchema = z.object({
  match: matchSummarySchema,
  grading: gradingSchema
    .extend({
      /** Each move's `ply`, `grade`, `mattered`, `missed_win`, `missed_block` and `level`. */
      grades: z.array(
        z.tuple([z.int(), gradeSchema, flagSchema, flagSchema, flagSchema, levelSchema.nullable()]),
      ),
    })
    .nullable(),
  /** The turns with their prompts and replies, if the report has them. */
  turns: z.array(turnSchema).optional(),
});
export type Replay = z.infer<typeof replaySchema>;

export function replayOf(match: MatchSummary, grading: Grading | null, turns?: Turn[]): Replay {
  const flag = (isSet: boolean): 0 | 1 => (isSet ? 1 : 0);
  return {
    match,
    grading: grading && {
      ...grading,
      grades: grading.grades.map(({ ply, grade, mattered, missed_win, missed_block, level = null }) => [
        ply,
        grade,
        flag(mattered),
        flag(missed_win),
        flag(missed_block),
        level,
      ]),
    },
    turns,
  };
}

const UNGRADED = { grades: [], values: null, losing_ply: null, accuracy_a: null, accuracy_b: null };

/** The match as `GET /api/history/:id` gives it. Without stored turns, each graded move is a turn with no attempts. */
export function detailOfReplay({ match, grading, turns }: Replay): MatchDetail {
  const { grades, ...verdict } = grading ?? UNGRADED;
  const gradedTurns = grades.map(
    ([ply, grade, mattered, missedWin, missedBlock, level]): Turn => ({
      ply,
      player: playerAt(ply),
      agent: playerAt(ply) === 'X' ? match.agent_a : match.agent_b,
      column: match.moves[ply] ?? null,
      grade,
      mattered: mattered === 1,
      missed_win: missedWin === 1,
      missed_block: missedBlock === 1,
      level,
      attempts: [],
    }),
  );
  return { ...match, ...verdict, turns: turns ?? gradedTurns };
}
