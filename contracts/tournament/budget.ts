/** A budget, from which the gateway chooses the size and the cap of a tournament or an exam. */
import { z } from 'zod';
import { tournamentRequestSchema } from './tournament.ts';

export const budgetShape = {
  budget_usd: z
    .number()
    .positive('budget_usd is above 0')
    .optional()
    .describe(
      'Chooses the most `pairs` or `positions` whose estimate fits this sum, and sets `max_cost_usd` to it. If you give either of those too, it is an upper limit.',
    ),
};

/** A request as the HTTP API takes it. The gateway turns a budget into `pairs` and a cap. */
export const budgetedTournamentSchema = tournamentRequestSchema
  .partial({ pairs: true })
  .extend(budgetShape)
  .refine(({ pairs, budget_usd }) => pairs !== undefined || budget_usd !== undefined, {
    path: ['pairs'],
    error: 'give pairs, which is a whole number, or a budget_usd',
  });
export type BudgetedTournament = z.infer<typeof budgetedTournamentSchema>;

export const sizingSchema = z
  .object({ pairs: z.int().optional(), positions: z.int().optional(), max_cost_usd: z.number() })
  .describe('The size and the cap that were chosen for `budget_usd`.');
export type Sizing = z.infer<typeof sizingSchema>;
