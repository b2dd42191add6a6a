/** The roles of a squad, and how runners offer to fill them. */
import { z } from 'zod';

const SPECIALIZATIONS = ['researcher', 'writer', 'analyst', 'general'] as const;

export const specializationSchema = z.enum(SPECIALIZATIONS, `must be one of ${SPECIALIZATIONS.join(', ')}`);
export type Specialization = z.infer<typeof specializationSchema>;

/** A squad role. A runner has a model, a prompt and tools for each. */
export const roleSchema = z.enum(['director', ...SPECIALIZATIONS]);
export type Role = z.infer<typeof roleSchema>;

/** How one runner would fill one role. */
export const roleOfferSchema = z.object({
  role: roleSchema,
  engine: z.enum(['sdk', 'api']),
  model: z.string(),
  hasPrice: z.boolean(),
  usesSubscription: z
    .boolean()
    .optional()
    .describe("It runs on a subscription token, so it takes no outside caller's mission."),
  problem: z.string().nullable().describe('Why it cannot run, with the remedy; null when it can.'),
});
export type RoleOffer = z.infer<typeof roleOfferSchema>;

/** Picks one offer for each role from all runners' announcements. An offer that can run takes priority. */
export function rolesOf(announcements: readonly { roles?: RoleOffer[] }[]): RoleOffer[] {
  const offers = announcements.flatMap(({ roles = [] }) => roles);
  const ranked = [...offers.filter(({ problem }) => problem === null), ...offers];
  const problem = 'No agent-runner is running. Start the stack with `agora up`.';
  return roleSchema.options.map(
    (role) =>
      ranked.find((offer) => offer.role === role) ?? {
        role,
        engine: 'sdk',
        model: '',
        hasPrice: false,
        problem,
      },
  );
}
