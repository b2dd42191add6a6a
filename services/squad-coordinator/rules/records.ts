/** The documents in MongoDB: the public fields, with dates as `Date`, and the coordinator's private fields. */
import type { Checkpoint, Message, Mission, MissionFile, Question, Role, SquadAgent, Task } from '#contracts';

type Dated<Shape, Keys extends keyof Shape> = Omit<Shape, Keys> & Record<Keys, Date>;

export interface Ordered {
  /** A number that rises with each new record, and so sorts the records of one collection and mission by age. */
  ordinal: number;
}

export interface MissionRecord
  extends Ordered,
    Dated<Omit<Mission, 'title' | 'caveats' | 'questions' | 'amendments'>, 'createdAt' | 'updatedAt'> {
  amendments: { text: string; createdAt: Date }[];
  questions: Dated<Question, 'askedAt'>[];
  /** Whether the user set `maxBudgetUsd`. If so, only models with a known price may work on the mission. */
  hasOwnBudget?: boolean;
  unpricedModels: string[];
  /** The number of model calls whose turn ended, as in a crash, before their cost was reported. */
  lostCalls: number;
  /**
   * How many times the Director was told that nobody is working. It is reset when a task's status changes, or the user
   * amends, answers, pauses or resumes.
   */
  nudges: number;
  namesTaken: Partial<Record<Role, number>>;
  lastOrdinal: number;
}

/** The state of an agent that lasts for one turn. */
export interface TurnState {
  claimId: string;
  /** Whether the agent ended the turn by waiting, asking the user or finishing. Its model is then not called again. */
  isOver: boolean;
  isResumed: boolean;
  /** Whether this turn's context packet has been sent, though it may not have arrived. */
  isOpened: boolean;
  /** Whether a tool has returned mail since the last model call, so that the model has not seen that mail yet. */
  hasUnseenMail: boolean;
  hasSentMail: boolean;
  paidCalls: number;
  openCalls: number;
  lastSaid: string;
}

export interface AgentRecord
  extends Ordered,
    Dated<Omit<SquadAgent, 'delay'>, 'createdAt' | 'lastHeartbeat'> {
  role: Role;
  delay: { until: Date; reason: string } | null;
  /** The fencing token. It increases with each lease, and a write with another epoch is refused. */
  epoch: number;
  /** The hash of the secret part of an outside worker's token. */
  tokenHash?: string;
  /** When the agent's lease expires. Null while nobody holds it. */
  leaseUntil: Date | null;
  turn: TurnState | null;
  /** The time from which a runner may claim a turn of this agent. Null while it is in a turn, or is not to run. */
  dueAt: Date | null;
  /** Whether the agent has mail that has not been announced to it. */
  hasNews: boolean;
  /** Whether the agent needs a turn without new mail: it was cut short, has another task, or is a new Director. */
  hasMoreToDo: boolean;
  /** Whether the agent crashed or was parked, so that its next turn is shown its checkpoint and whole context again. */
  mustResume: boolean;
  wakeAt: Date | null;
  /** These three count consecutive turns that ended in a crash, an outage or a reminder. */
  crashes: number;
  outages: number;
  reminders: number;
  seenGoalVersion: number;
  /** How many of the agent's model calls have been answered, over all its conversations. */
  steps: number;
  sessionFormat: string | null;
  transcriptPages: number;
  contextTokens: number;
  /** Summaries of what the agent's latest tool calls did, since the last checkpoint that it wrote itself. */
  deeds: string[];
  hasUnsavedDeeds: boolean;
}

export interface TaskRecord extends Ordered, Dated<Omit<Task, 'result'>, 'createdAt' | 'updatedAt'> {
  /** The task's result. It is not loaded into a `Squad`, because the rules only ever write it. */
  result?: string | null;
  /** Who created the task, and is told when it ends: an agent id, or "user". */
  createdBy: string;
  /** The latest version of the task that its assignee has been shown. */
  seenVersion: number;
  /** Whether this version has been mailed to the assignee, which happens once the task's dependencies are completed. */
  isBriefed: boolean;
}

export interface MessageRecord extends Ordered, Dated<Omit<Message, 'readAt'>, 'createdAt'> {
  readAt: Date | null;
  /** The priority as a number for sorting, with the most urgent first. */
  rank: number;
  /** The id of the step or tool call that first gave the recipient a notice of this message. Null until then. */
  announcedIn: string | null;
  /** Whether the message was read in a turn that has not ended. If that turn crashes, the message is unread again. */
  isReadUnsettled: boolean;
  /** The reader's `steps` when a tool returned the message. The model sees the text only in the next step. */
  readAtStep?: number;
  /** The version of a task, or of the goal, that the message carries. */
  shows?: { taskId: string; version: number } | { goalVersion: number };
}

export type CheckpointRecord = Ordered & Dated<Checkpoint, 'createdAt'>;
export type FileRecord = Ordered & Dated<MissionFile, 'updatedAt'> & { missionId: string };

/** A file's content, as the hashes of its chunks. Null where there is no file. */
export type Version = string[] | null;
