import { z } from 'zod';
import { MAX_PAIRS } from '#contracts';
import { burst, tournament } from './matches.ts';
import { soak } from './soak.ts';

const PARTS = ['burst', 'tournament', 'soak'] as const;

export const enduranceOptions = z.object({
  parts: z
    .string()
    .transform((names) => names.split(','))
    .pipe(z.array(z.enum(PARTS)))
    .default([...PARTS])
    .describe('which to run, separated by commas'),
  starts: z.coerce.number().int().min(1).max(10_000).default(1000).describe('matches in a burst'),
  tournamentMatches: z.coerce
    .number()
    .multipleOf(2)
    .min(2)
    .max(2 * MAX_PAIRS)
    .default(10_000)
    .describe('matches in the tournament'),
  minutes: z.coerce.number().positive().max(120).default(10).describe('how long the soak lasts'),
  pace: z.coerce.number().positive().max(20).default(1).describe("multiplies the soak's load"),
  snapshots: z.string().optional().describe("a folder for each service's heap at the end of the soak"),
});

/** Runs the chosen endurance tests. False if some work does not finish, or a service's memory keeps growing. */
export async function benchEndurance(chosen: z.infer<typeof enduranceOptions>): Promise<boolean> {
  const runs = {
    burst: () => burst(chosen.starts),
    tournament: () => tournament(chosen.tournamentMatches),
    soak: () => soak(chosen),
  };
  let isMet = true;
  for (const part of chosen.parts) if (!(await runs[part]())) isMet = false;
  return isMet;
}
