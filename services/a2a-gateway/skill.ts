/**
 * The interface between the core, which speaks A2A and stores the tasks, and the skills, which do the tasks' work. A
 * skill may be stopped at any point and run again on any replica, from the `memory` that it last reported.
 */
import type { Caller, Result, Scope } from '#contracts';

/** One part of a message. Clients of 0.3 can read a `data` part only if its data is an object. */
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
  /** The message's sequence number among its task's events. */
  seq: number;
  parts: Part[];
}

/** An update from a skill, stored atomically. A report that has only `memory` is invisible to the caller. */
export interface Report {
  /** The task's new state. If omitted, `parts` are a status update in the current state. */
  state?: Exclude<TaskState, 'submitted'>;
  /** The status message. A question for the caller belongs here, not in an artifact. */
  parts?: Part[];
  /** The caller receives the artifacts before the status. */
  artifacts?: Artifact[];
  /** JSON state for the skill's next run. Replaces the previous `memory`. */
  memory?: unknown;
  /**
   * Removes this message from the inbox. Its sender waits for the first input-required or final state in this or a
   * later report, so a skill that refuses a message must report `state: 'input-required'` again.
   */
  handled?: InboxMessage;
}

export interface SkillTask {
  /** A UUID that Agora generated. Skills also use it as the id of the task's match or mission. */
  id: string;
  /** Up to 200 characters, possibly chosen by the caller, so it is unique only together with `caller.id`. */
  contextId: string;
  /** The caller as identified when the task was created. */
  caller: Caller;
  /** Agora's public origin, with no trailing slash. */
  origin: string;
  /** The request that `route` parsed from the first message, as stored JSON. The first message is not in the inbox. */
  request: unknown;
  /** The unverified name that the caller gave in the `agent` param of `tasks/send`. */
  agent: { name: string; description?: string } | null;
  /** The `memory` that an earlier run last reported. Null on the first run. */
  memory: unknown;
  /** The state when this run began. */
  state: TaskState;
  /**
   * Waits for the oldest unhandled message, and keeps returning that message until a report marks it `handled`. Returns
   * null once `until`, `cancelled` or `lost` aborts.
   */
  nextMessage(until?: AbortSignal): Promise<InboxMessage | null>;
  /** Like `nextMessage`, but returns null at once if the inbox is empty. */
  waitingMessage(): Promise<InboxMessage | null>;
  /** Stores reports in call order. Retries while Postgres is down, and throws once `lost` aborts. */
  report(report: Report): Promise<void>;
  /** Aborts when the caller cancels. The skill should stop its work and return. The core then reports `canceled`. */
  cancelled: AbortSignal;
  /** Aborts when this replica loses the task's lease. The skill should return and leave its work for the next run. */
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
  /** The scope that the caller's key needs for this skill. */
  scope: Scope;
  /** The skill's parsed request. It is stored, so it must be serialisable as JSON. */
  request: unknown;
}

export interface Member {
  name: string;
  description?: string | null;
}

/** Skills whose follow-up messages must never be said in a chat room by mistake. The strictest comes first. */
export const PRIVATE_SKILLS = ['mission', 'play'] as const;
export type PrivateSkill = (typeof PRIVATE_SKILLS)[number];

/** Where a task's first message was sent. */
export interface Destination {
  member?: string;
  metadata?: Record<string, unknown>;
  /** The private skill that was used earlier in the message's context, or in a task that the message refers to. */
  follows?: PrivateSkill;
}

export interface Skills {
  cards: SkillCard[];
  /** Chooses the skill for a task's first message. Refuses an unsupported kind of part with a 415. */
  route(parts: Part[], to: Destination): Result<Routed>;
  /** The private skill that a message asks for, even if `route` refuses it. */
  privateSkillOf(parts: Part[]): PrivateSkill | undefined;
  /**
   * Runs a skill until its task is final, cancelled or lost, including while the task waits for input. A skill that
   * throws is retried a few times, and then its task fails with a generic message.
   */
  run(skill: string, task: SkillTask): Promise<void>;
  /** Looks up a room member by name. Refuses with a 404 if nobody has that name. */
  findMember(name: string): Promise<Result<Member>>;
}
