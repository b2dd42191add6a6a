/** The durable event logs. Each is a JetStream stream with one subject for each thing that it is about. */

import { z } from 'zod';
import { resultEventSchema } from './history.ts';
import { textChunkEventSchema } from './long-text.ts';
import { matchEventSchema, unusedCallEventSchema } from './match-events.ts';
import { ROOM_LOG } from './rooms.ts';
import { squadEventSchema } from './squad/events.ts';
import { tournamentEventSchema } from './tournament.ts';
import { voidEventSchema } from './void.ts';

export interface LogSpec<Event> {
  stream: string;
  /** An event's subject is this, a dot, and the id of what it is about. */
  prefix: string;
  schema: z.ZodType<Event>;
  description: string;
  /** What the data of every event has, in any release. A message that lacks it is junk. */
  lasting?: z.ZodType;
  /** Only listened to, so its readers are the ones who set junk aside. */
  hasNoConsumer?: boolean;
  /** Kept from the outside login, although its subjects lie among the public ones. */
  isClosed?: boolean;
  /** For a log that nothing is appended behind, or that only repeats what another store holds. */
  maxAgeMs?: number;
  maxEvents?: number;
  /** For how long `publish` knows an event's id again. */
  dedupeMs?: number;
}

export const MATCH_LOG = {
  stream: 'MATCHES',
  prefix: 'agora.v1.match',
  schema: matchEventSchema,
  lasting: z.object({ match_id: z.string(), index: z.number() }),
  description: 'Every event of every match, in order.',
};

export const RESULT_LOG = {
  stream: 'RESULTS',
  prefix: 'agora.v1.result',
  schema: resultEventSchema,
  description: 'Matches, once history has stored them, and once they are graded.',
};

export const TOURNAMENT_LOG = {
  stream: 'TOURNAMENTS',
  prefix: 'agora.v1.tournament',
  schema: tournamentEventSchema,
  lasting: z.object({ tournament_id: z.string(), index: z.number() }),
  description: 'Every event of every tournament, in order.',
};

export const UNUSED_CALL_LOG = {
  stream: 'UNUSED_CALLS',
  prefix: 'agora.private.v1.unused-call',
  schema: unusedCallEventSchema,
  description: 'Calls that played no move, kept for their cost.',
};

export const LONG_TEXT_LOG = {
  stream: 'LONG_TEXTS',
  prefix: 'agora.private.v1.long-text',
  schema: textChunkEventSchema,
  description: 'Replies and reasoning that are too long for their events, in chunks.',
};

export const VOID_LOG = {
  stream: 'VOIDS',
  prefix: 'agora.private.v1.void',
  schema: voidEventSchema,
  description: 'Which matches and tournaments the operator has voided. It is never purged.',
};

export const SQUAD_LOG = {
  stream: 'SQUADS',
  prefix: 'agora.v1.squad',
  schema: squadEventSchema,
  description: "Every mission's events, in order, relayed from MongoDB.",
  isClosed: true,
  hasNoConsumer: true,
  maxAgeMs: 7 * 24 * 3_600_000,
};

/** The logs that the outside login can read. */
export const PUBLIC_LOGS = [MATCH_LOG, RESULT_LOG, TOURNAMENT_LOG, ROOM_LOG];

export const LOGS: readonly LogSpec<unknown>[] = [
  ...PUBLIC_LOGS,
  UNUSED_CALL_LOG,
  LONG_TEXT_LOG,
  VOID_LOG,
  SQUAD_LOG,
];
