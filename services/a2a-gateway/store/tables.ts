import { type ColumnType, type Generated, type Kysely, type RawBuilder, type Selectable, sql } from 'kysely';
import type { PrivateSkill, SkillTask, TaskState } from '../skill.ts';

type Json<Value> = ColumnType<Value, string, string>;

export type Version = '1.0' | '0.3';

interface TasksTable {
  id: string;
  caller_id: string;
  context_id: string;
  skill: string;
  opening: Json<Pick<SkillTask, 'caller' | 'origin' | 'request' | 'agent'>>;
  memory: ColumnType<unknown, never, string>;
  state: TaskState;
  status_at: Date;
  opened_at: Generated<Date>;
  last_seq: Generated<number>;
  /** The `seq` of the caller's latest message. Messages after `handled_seq`, up to this one, are the task's inbox. */
  message_seq: Generated<number>;
  handled_seq: Generated<number>;
  is_cancelled: Generated<boolean>;
  has_webhooks: Generated<boolean>;
  /** A fencing token that grows each time a replica takes the task. Writes with an older epoch are ignored. */
  epoch: Generated<number>;
  /** When the executing replica's lease expires. Null once the task is final. */
  lease_until: Date | null;
  /** The id of the last stored report, so that a report whose commit was not confirmed can be retried safely. */
  last_report: string | null;
}

interface TaskEventsTable {
  task_id: string;
  seq: number;
  kind: 'message' | 'status' | 'artifact';
  /** A message's digest, an artifact's id, or a status's state. */
  key: string;
  /** The task's `handled_seq` at this event. It shows whether an input-required status answers a given message. */
  handled_seq: number;
  bytes: number;
  /** A Message, TaskStatus or Artifact, in the JSON of A2A 1.0. */
  body: Json<unknown>;
}

/** A webhook's pending updates are its task's events after `delivered_seq`. */
interface WebhooksTable {
  task_id: string;
  id: string;
  version: Version;
  config: Json<unknown>;
  origin: string;
  delivered_seq: number;
  failures: Generated<number>;
  epoch: Generated<number>;
  /** The earliest time for the next delivery. Null once the task is final and everything has been delivered. */
  due_at: Generated<Date | null>;
}

/** Context and task ids used for missions and matches. Kept after the tasks are purged, as follow-ups may come later. */
interface PrivateIdsTable {
  caller_id: string;
  id: string;
  skill: PrivateSkill;
  noted_at: Generated<Date>;
}

export interface Tables {
  private_ids: PrivateIdsTable;
  tasks: TasksTable;
  task_events: TaskEventsTable;
  webhooks: WebhooksTable;
}

export type Database = Kysely<Tables>;
export type TaskRow = Selectable<TasksTable>;
export type EventRow = Selectable<TaskEventsTable>;
export type WebhookRow = Selectable<WebhooksTable>;

/** The time `ms` from now by the database's clock, which all replicas share. */
export function fromNow(ms: number): RawBuilder<Date> {
  return sql`clock_timestamp() + ${ms} * interval '1 millisecond'`;
}
