import {
  accept,
  type MatchState,
  type Result,
  refuse,
  type TournamentEvent,
  type TournamentState,
  tournamentStateSchema,
  unknownTournament,
} from '#contracts';
import { errorOf, type Stored } from '#kit';
import type { Engine } from '../engine.ts';
import { decide, type TournamentCommand } from './rules.ts';

/** The most tries to append a command's events. A try fails only if another engine appended first, so only a bug gets here. */
const MAX_TRIES = 200;

/**
 * Applies a command to the tournament's latest state and appends the events, retrying if another engine appends first.
 * Returns the last event. `isDone` runs after each read, and skips a command that was already applied.
 */
export async function commit(
  { tournaments, log }: Engine,
  id: string,
  command: TournamentCommand,
  isDone?: () => Promise<boolean>,
): Promise<Result<Stored<TournamentEvent>>> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const read = await tournaments.last(id);
    if (!read) return unknownTournament(id);
    if (await isDone?.()) return accept(read);
    const events = decide(tournamentStateSchema.parse(read.event.data), command, new Date().toISOString());
    if (!events.ok) return events;
    let last: Stored<TournamentEvent> | null = read;
    for (const event of events.value) {
      const seq: number | null = await tournaments.append(id, event, last.seq);
      last = seq === null ? null : { event, seq };
      if (!last) break;
      if (!('match_id' in event.data)) log.info({ tournament_id: id, reason: event.data.reason }, event.type);
    }
    if (last) return accept(last);
  }
  return refuse(503, 'The game-engine service is too busy with this tournament. Try again.');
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
