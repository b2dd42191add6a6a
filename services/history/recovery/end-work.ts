/**
 * Cancels matches, tournaments and exams that cannot continue because a store lost events. If a restored log still shows
 * one as running, the end is appended there too, so that no move is paid for twice. Each step is idempotent.
 */
import { sql } from 'kysely';
import {
  decide,
  EXAM_LOG,
  type ExamEvent,
  type ExamState,
  envelope,
  hasEnded,
  isSettled,
  MATCH_LOG,
  type MatchEvent,
  matchEventSchema,
  RESULT_LOG,
  spendBy,
  stateAfter,
  TOURNAMENT_LOG,
  type TournamentEvent,
  type TournamentState,
} from '#contracts';
import { EventLog } from '#kit';
import { readStoredExam } from '../store/exams/read.ts';
import { recordExams } from '../store/exams/record.ts';
import { recordEvents } from '../store/record-events.ts';
import type { Database } from '../store/tables.ts';
import { readTournament, recordTournaments } from '../store/tournaments.ts';
import { NOT_IN_LOG, type Stores } from './stored-work.ts';

export async function endMatches({ bus, db }: Stores, ids: string[], detail: string): Promise<void> {
  const log = new EventLog(bus, MATCH_LOG);
  for (const id of ids) {
    const [last] = await lastEvents(db, [id]);
    if (!last) continue;
    // Use the time of the match's last event, so that every replica produces an identical end event.
    const added = decide(stateAfter(last), { type: 'cancel', detail }, last.time);
    await appendWhile(log, id, ({ data }) => (data.status === 'playing' ? (added.at(-1) ?? last) : null));
    const unlogged = added.map((event) => ({ event, seq: NOT_IN_LOG }));
    await recordEvents(db, new EventLog(bus, RESULT_LOG), unlogged, bus.log);
  }
}

/** Cancels these tournaments, in Postgres and in the log. Call `endMatches` for their matches first. */
export async function endTournaments({ bus, db }: Stores, ids: string[], reason: string): Promise<void> {
  const log = new EventLog(bus, TOURNAMENT_LOG);
  for (const id of ids) {
    const stored = await readTournament(db, id);
    if (!stored) continue;
    const unscored = await lastEvents(
      db,
      stored.running.map(({ match_id }) => match_id),
    );
    const ended: TournamentState = {
      ...stored,
      ...(!hasEnded(stored) && { status: 'cancelled', reason }),
      running: [],
      entrants: stored.entrants.map((entrant) => ({
        ...entrant,
        spend: spendBy(entrant, unscored.map(stateAfter)),
      })),
    };
    await appendWhile(log, id, ({ data }) =>
      isSettled(data) ? null : endOf(ended, Math.max(data.index, stored.index) + 1),
    );
    if (!isSettled(stored))
      await recordTournaments(db, [{ event: endOf(ended, stored.index + 1), seq: NOT_IN_LOG }]);
    await sql`update tournaments set last_seq = ${NOT_IN_LOG} where id = ${id}`.execute(db);
  }
}

/** Cancels these exams, in Postgres and in the log. The answers that history has stored are kept, and can be reused. */
export async function endExams({ bus, db }: Stores, ids: string[], reason: string): Promise<void> {
  const log = new EventLog(bus, EXAM_LOG);
  for (const id of ids) {
    const stored = await readStoredExam(db, id);
    if (!stored) continue;
    const ended: ExamState = {
      ...stored,
      ...(!hasEnded(stored) && { status: 'cancelled', reason }),
      running: [],
    };
    await appendWhile(log, id, ({ data }) =>
      isSettled(data) ? null : examEndOf(ended, Math.max(data.index, stored.index) + 1),
    );
    if (!isSettled(stored))
      await recordExams(db, [{ event: examEndOf(ended, stored.index + 1), seq: NOT_IN_LOG }]);
    await sql`update exams set last_seq = ${NOT_IN_LOG} where id = ${id}`.execute(db);
  }
}

/** Appends `nextOf(last event)` until it returns null. The loop retries if the game-engine appended first. */
async function appendWhile<Event>(
  log: EventLog<Event>,
  id: string,
  nextOf: (last: Event) => Event | null,
): Promise<void> {
  for (let last = await log.last(id); last; last = await log.last(id)) {
    const next = nextOf(last.event);
    if (!next) return;
    await log.append(id, next, last.seq);
  }
}

async function lastEvents(db: Database, ids: string[]): Promise<MatchEvent[]> {
  const { rows } = await sql<{ event: string }>`
    select event from matches join match_events on match_id = id and index = last_index
    where id = any(${ids}::uuid[])
  `.execute(db);
  return rows.map(({ event }) => matchEventSchema.parse(JSON.parse(event)));
}

function endOf(state: TournamentState, index: number): TournamentEvent {
  const { tournament_id, status, updated_at } = state;
  return {
    ...envelope('history', { id: `${tournament_id}:${index}`, subject: tournament_id, time: updated_at }),
    type: status === 'finished' ? 'agora.tournament.finished' : 'agora.tournament.cancelled',
    data: { ...state, index },
  };
}

function examEndOf(state: ExamState, index: number): ExamEvent {
  const { exam_id, status, updated_at } = state;
  return {
    ...envelope('history', { id: `${exam_id}:${index}`, subject: exam_id, time: updated_at }),
    type: status === 'finished' ? 'agora.exam.finished' : 'agora.exam.cancelled',
    data: { ...state, index },
  };
}
