/** Every log, queue and bucket that Agora keeps in NATS. */

import {
  IDEMPOTENCY_BUCKET,
  KEYS_BUCKET,
  RATES_BUCKET,
  SERVICE_SECRET_BUCKET,
  SESSIONS_BUCKET,
} from './access/buckets.ts';
import { ROSTER_BUCKET, SEMAPHORES_BUCKET } from './agents/agents.ts';
import { MOVE_QUEUE } from './agents/jobs.ts';
import { DEAD_LETTERS_BUCKET } from './bus/dead-letters.ts';
import type { BucketSpec, LogSpec, QueueSpec } from './bus/specs.ts';
import { STORE_LOSSES_BUCKET, STORE_MARKS_BUCKET } from './bus/store-loss.ts';
import { ANSWER_LOG } from './exam/answer.ts';
import { EXAM_LOG } from './exam/exam.ts';
import { MATCH_LOG, UNUSED_CALL_LOG } from './match/events.ts';
import { LONG_TEXT_LOG } from './match/long-text.ts';
import { RESULT_LOG } from './match/results.ts';
import { A2A_MEMBERS_BUCKET, A2A_SOCKET_OWNERS_BUCKET } from './rooms/a2a.ts';
import { FORMER_OWNERS_BUCKET, MEMBERS_BUCKET, ROOM_LOG } from './rooms/rooms.ts';
import { SQUAD_LOG } from './squad/events.ts';
import { TOURNAMENT_LOG } from './tournament/tournament.ts';
import { VOID_LOG } from './tournament/void.ts';

/** The logs that the outside login can read. */
export const PUBLIC_LOGS = [MATCH_LOG, RESULT_LOG, TOURNAMENT_LOG, EXAM_LOG, ROOM_LOG];

export const LOGS: readonly LogSpec<unknown>[] = [
  ...PUBLIC_LOGS,
  UNUSED_CALL_LOG,
  ANSWER_LOG,
  LONG_TEXT_LOG,
  VOID_LOG,
  SQUAD_LOG,
];

export const QUEUES: readonly QueueSpec<unknown, unknown>[] = [MOVE_QUEUE];

export const BUCKETS: readonly BucketSpec<unknown>[] = [
  ROSTER_BUCKET,
  IDEMPOTENCY_BUCKET,
  SEMAPHORES_BUCKET,
  KEYS_BUCKET,
  SESSIONS_BUCKET,
  SERVICE_SECRET_BUCKET,
  RATES_BUCKET,
  A2A_MEMBERS_BUCKET,
  A2A_SOCKET_OWNERS_BUCKET,
  MEMBERS_BUCKET,
  FORMER_OWNERS_BUCKET,
  DEAD_LETTERS_BUCKET,
  STORE_LOSSES_BUCKET,
  STORE_MARKS_BUCKET,
];
