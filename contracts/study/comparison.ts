/** A comparison of two agents, A and B. It is an exam or a tournament that ends once its verdict is known. */
import { z } from 'zod';

export const marginSchema = z
  .number()
  .positive('margin is above 0')
  .max(50, 'margin is at most 50')
  .describe('A difference of at most this many points counts as the same.');

export const verdictSchema = z.enum(['better', 'worse', 'same', 'undecided']).describe('Of A, against B.');
export type Verdict = z.infer<typeof verdictSchema>;

export const comparisonResultSchema = z.object({
  verdict: verdictSchema,
  pairs: z.int().describe('The positions, or pairs of games, that the verdict rests on.'),
  difference: z.number().describe("A's score minus B's, in points."),
  low: z.number().describe('With `high`, an interval that stays valid however early the comparison stops.'),
  high: z.number(),
  margin: marginSchema,
});
export type ComparisonResult = z.infer<typeof comparisonResultSchema>;

/** Such as "ada is better than bob". */
export function verdictText(verdict: Verdict, [a, b]: readonly string[]): string {
  return {
    better: `${a} is better than ${b}`,
    worse: `${a} is worse than ${b}`,
    same: `${a} and ${b} are the same within the margin`,
    undecided: `${a} against ${b} is undecided`,
  }[verdict];
}
