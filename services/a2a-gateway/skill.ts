/**
 * What the gateway's core and its skills know of each other. The core speaks the protocol and keeps the tasks.
 * A skill does a task's work, and may be stopped at any point and run again, on any replica, from its `memory`.
 */
import type { Caller, Result, Scope } from '#contracts';

/** A file is `base64` or a `url`. Clients of 0.3 can read only data that is an object. */
export type Part =
  | { kind: 'text'; text: string }
  | { kind: 'data'; data: unknown }
  | { kind: 'file'; name?: string; mediaType?: string; base64: string }
  | { kind: 'link'; name?: string; mediaType?: string; url: string };

export interface Artifact {
  /** Unique in its task. Reporting an id again replaces that artifact. */
  id: string;
  name?: string;
  description?: string;
  parts: Part[];
}

export const FINAL_STATES = ['completed', 'failed', 'canceled', 'rejected'] as const;
export type TaskState = 'submitted' | 'working' | 'input-required' | (typeof FINAL_STATES)[number];

/** A message that the caller sent to a task after the one that opened it. */
export interface InboxMessage {
  /** Its place in the task, which grows and never changes. */
  seq: number;
  parts: Part[];
}

/** One write: all of it is stored, or none. A report of `memory` alone tells the caller nothing. */
export interface Report {
  /** The new status. Without it, `parts` are news in the present state. */
  state?: Exclude<TaskState, 'submitted'>;
  /** The status message. A question for the caller belongs here, not in an artifact. */
  parts?: Part[];
  /** They reach the caller before the status. */
  artifacts?: Artifact[];
  /** JSON. It replaces what was remembered. */
  memory?: unknown;
  /**
   * Takes the message off the inbox. Its sender waits for the first paused or final state that is reported
   * with or after this, so a refused message needs `state: 'input-required'` again.
   */
  handled?: InboxMessage;
}

export interface SkillTask {
  /** A UUID of ours, fit to be a match's or a mission's id. */
  id: string;
  /** Any text of up to 200 characters that the caller may have chosen: unique only together with `caller.id`. */
  contextId: string;
  /** As it was when the task was opened. */
  caller: Caller;
  /** Where the caller reaches Agora, with no slash at the end. */
  origin: string;
  /** What `route` made of the first message, after a trip through JSON. That message is not in the inbox. */
  request: unknown;
  /** Who the caller said it is, in the `agent` of `tasks/send`. Not checked beyond its length. */
  agent: { name: string; description?: string } | null;
  /** What was last reported before this run began. Null at first. */
  memory: unknown;
  /** The state when this run began. */
  state: TaskState;
  /**
   * Waits for the oldest message that no report has `handled`, and gives the same one until a report has.
   * Null once `until`, `cancelled` or `lost` aborts.
   */
  nextMessage(until?: AbortSignal): Promise<InboxMessage | null>;
  /** The same message, if one is stored already. It does not wait for one. */
  waitingMessage(): Promise<InboxMessage | null>;
  /** Reports are stored in the order of the calls. It waits out an absent Postgres, and throws once `lost`. */
  report(report: Report): Promise<void>;
  /** The caller cancelled. Stop the work for good, then return; the core reports `canceled` if you do not. */
  cancelled: AbortSignal;
  /** This replica no longer drives the task. Return at once, and leave the work for the next run to find. */
  lost: AbortSignal;
}

export interface SkillCard {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples: string[];
}

export interface Routed {
  skill: string;
  /** What the caller's key must allow. */
  scope: Scope;
  /** JSON. */
  request: unknown;
}

export interface Member {
  name: string;
  description?: string | null;
}

/** Skills whose follow-ups must not be taken for chat, the strictest first. */
export const PRIVATE_SKILLS = ['mission', 'play'] as const;
export type PrivateSkill = (typeof PRIVATE_SKILLS)[number];

/** Where a task's first message was sent. */
export interface Destination {
  member?: string;
  metadata?: Record<string, unknown>;
  /** What its context, or a task that it refers to, was used for. */
  follows?: PrivateSkill;
}

export interface Skills {
  cards: SkillCard[];
  /** Reads a task's first message, sent to Agora or to a room's `member`. A 415 refuses a kind of part. */
  route(parts: Part[], to: Destination): Result<Routed>;
  /** The private skill that a message asks for, even if `route` refuses it. */
  privateSkillOf(parts: Part[]): PrivateSkill | undefined;
  /**
   * Goes on, through pauses too, until the task is final, cancelled or lost. One that throws is run again a
   * few times, and then its task fails with a message of the core's.
   */
  run(skill: string, task: SkillTask): Promise<void>;
  /** 404 for a name that nobody in the rooms has. */
  findMember(name: string): Promise<Result<Member>>;
}
