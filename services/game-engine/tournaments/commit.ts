import {
  accept,
  type MatchState,
  type Result,
  type TournamentEvent,
  type TournamentState,
  tournamentStateSchema,
  unknownTournament,
} from '#contracts';
import { errorOf, type Stored } from '#kit';
import type { Engine } from '../engine.ts';
import { commitChange } from '../studies/commit.ts';
import { decide, type TournamentCommand } from './rules.ts';

/**
 * Applies a command to the tournament's latest state and appends the events, retrying if another engine appends first.
 * Returns the last event. `isDone` runs after each read, and skips a command that was already applied.
 */
export function commit(
  { tournaments, log }: Engine,
  id: string,
  command: TournamentCommand,
  isDone?: () => Promise<boolean>,
): Promise<Result<Stored<TournamentEvent>>> {
  return commitChange(tournaments, id, {
    whenUnknown: unknownTournament(id),
    eventsAfter: async ({ data }) =>
      (await isDone?.())
        ? accept([])
        : decide(tournamentStateSchema.parse(data), command, new Date().toISOString()),
    onAppended: ({ type, data }) => {
      if (!('match_id' in data)) log.info({ tournament_id: id, reason: data.reason }, type);
    },
  });
}

/** Like `commit`, but throws if the command is refused, and does nothing if the tournament has been purged. */
export async function commitIfExists(...args: Parameters<typeof commit>): Promise<void> {
  const committed = await commit(...args);
  if (!committed.ok && committed.problem.status !== 404) throw errorOf(committed.problem);
}

/** The latest states of a tournament's running matches, which include what each match has spent. */
export async function runningMatchesOf(
  { matches }: Engine,
  { running }: TournamentState,
): Promise<MatchState[]> {
  const latest = await Promise.all(running.map(({ match_id }) => matches.last(match_id)));
  return latest.flatMap((stored) => stored?.event.data ?? []);
}
