import {
  type Announcement,
  type AnswerEvent,
  decide,
  type ExamEvent,
  type MatchCommand,
  type MatchEvent,
  type MatchState,
  type TournamentEvent,
  type UnusedCallEvent,
} from '#contracts';
import type { Bucket, Bus, EventLog, LogConsumer, Logger, UptimeMonitor } from '#kit';
import type { Capacity } from './capacity.ts';
import type { Absences } from './matches/absences.ts';
import { countEvent } from './telemetry.ts';

export interface Engine {
  bus: Bus;
  log: Logger;
  roster: Bucket<Announcement>;
  matches: EventLog<MatchEvent>;
  tournaments: EventLog<TournamentEvent>;
  unusedCalls: EventLog<UnusedCallEvent>;
  exams: EventLog<ExamEvent>;
  answers: EventLog<AnswerEvent>;
  consumer: LogConsumer<MatchEvent>;
  absences: Absences;
  capacity: Capacity;
  gateways: { http: UptimeMonitor; a2a: UptimeMonitor };
  /** How long a match waits for a runner or a gateway that is down, before the match is cancelled. */
  abandonAfterMs: number;
}

/**
 * Applies a command and appends its events directly after the event at `seq`. Returns the events that were stored: none
 * if another engine appended to the match first.
 */
export async function execute(
  { bus, matches, log }: Engine,
  { state, seq }: { state: MatchState; seq: number },
  command: MatchCommand,
): Promise<MatchEvent[]> {
  const stored: MatchEvent[] = [];
  let behind: number | null = seq;
  for (const event of decide(state, command, new Date().toISOString())) {
    behind = await matches.append(state.match_id, event, behind);
    if (behind === null) break;
    stored.push(event);
    logEvent(log, event);
    countEvent(bus.metrics, event);
  }
  return stored;
}

function logEvent(log: Logger, { type, data }: MatchEvent): void {
  const { match_id } = data;
  if (type === 'agora.match.moved') log.debug({ match_id, ply: data.ply, column: data.column }, 'Moved');
  if (type === 'agora.match.rejected') log.info({ match_id, agent: data.agent }, data.fault.message);
  if (type === 'agora.match.ended')
    log.info({ match_id, winner: data.winner, reason: data.reason }, 'Match ended');
}
