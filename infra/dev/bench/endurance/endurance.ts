import { Option } from 'commander';
import { z } from 'zod';
import { MAX_PAIRS } from '#contracts';
import { readOptions } from '../measure/suite.ts';
import { burst, tournament } from './matches.ts';
import { soak } from './soak.ts';

const PARTS = ['burst', 'tournament', 'soak'] as const;

export const ENDURANCE_OPTIONS = [
  new Option('--parts <names>', 'which to run, apart by commas').default(PARTS.join(',')),
  new Option('--starts <number>', 'how many matches a burst starts').default(1000),
  new Option('--tournament-matches <number>', 'how many the tournament has').default(10_000),
  new Option('--minutes <number>', 'how long the soak lasts').default(10),
  new Option('--pace <factor>', 'how many times as often its clients come').default(1),
  new Option('--snapshots <folder>', "where it writes each service's heap at the end"),
];

const optionsSchema = z.object({
  parts: z
    .string()
    .transform((names) => names.split(','))
    .pipe(z.array(z.enum(PARTS))),
  starts: z.coerce.number().int().min(1).max(10_000),
  tournamentMatches: z.coerce
    .number()
    .multipleOf(2)
    .min(2)
    .max(2 * MAX_PAIRS),
  minutes: z.coerce.number().positive().max(120),
  pace: z.coerce.number().positive().max(20),
  snapshots: z.string().optional(),
});

/** False if some work does not finish, or a service's memory keeps growing. */
export async function benchEndurance(options: object): Promise<boolean> {
  const chosen = readOptions(optionsSchema, options);
  const runs = {
    burst: () => burst(chosen.starts),
    tournament: () => tournament(chosen.tournamentMatches),
    soak: () => soak(chosen),
  };
  let isMet = true;
  for (const part of chosen.parts) if (!(await runs[part]())) isMet = false;
  return isMet;
}
