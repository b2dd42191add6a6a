/** The documents in MongoDB: the public fields, with dates as `Date`, and the coordinator's private fields. */
import type { Checkpoint, Message, Mission, MissionFile, Question, Role, SquadAgent, Task } from '#contracts';

type Dated<Shape, Keys extends keyof Shape> = Omit<Shape, Keys> & Record<Keys, Date>;

export interface Ordered {
  /** Sorts the records of one collection and mission by age. */
  ordinal: number;
}

export interface MissionRecord
  extends Ordered,
    Dated<Omit<Mission, 'title' | 'caveats' | 'questions' | 'amendments'>, 'createdAt' | 'updatedAt'> {
  amendments: { text: string; createdAt: Date }[];
  questions: Dated<Question, 'askedAt'>[];
  /** The user set maxBudgetUsd, so every model must have a price. */
  hasOwnBudget?: boolean;
  unpricedModels: string[];
  /** The number of model calls whose runner was lost before it reported their cost. */
  lostCalls: number;
  /** How often the Director has been told that nobody is working, since a task last changed. */
  nudges: number;
  namesTaken: Partial<Record<Role, number>>;
  lastOrdinal: number;
}

/** The state of an agent that lasts for one turn. */
export interface TurnState {
  claimId: string;
  /** The agent has chosen to wait, asked the user or finished, so its model must not be called again. */
  isOver: boolean;
  isResumed: boolean;
  /** The context packet has been sent, though it may not have arrived. */
  isOpened: boolean;
  /** A tool has returned mail since the last model call, so the model has not seen that mail yet. */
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
  /** Null while nobody holds the agent's lease. */
  leaseUntil: Date | null;
  turn: TurnState | null;
  /** The time from which a runner may claim the agent. Null while it has no reason to run. */
  dueAt: Date | null;
  /** The agent has mail that has not been announced to it. */
  hasNews: boolean;
  /** The agent's last turn was cut short, or it has not had its first turn. */
  hasMoreToDo: boolean;
  /** The agent crashed or was parked, so its next turn starts from its checkpoint. */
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
  /** Summaries of the latest effects since the agent's own last checkpoint. `deeds` is the name stored in MongoDB. */
  deeds: string[];
  hasUnsavedDeeds: boolean;
}

export interface TaskRecord extends Ordered, Dated<Omit<Task, 'result'>, 'createdAt' | 'updatedAt'> {
  /** The rules never read the result, so it is not loaded for them. */
  result?: string | null;
  /** Who created the task, and is told when it ends: an agent id, or "user". */
  createdBy: string;
  /** The latest version of the task that its assignee has been shown. */
  seenVersion: number;
  /** The assignee has been mailed this version, which happens once the task's dependencies are completed. */
  isBriefed: boolean;
}

export interface MessageRecord extends Ordered, Dated<Omit<Message, 'readAt'>, 'createdAt'> {
  readAt: Date | null;
  /** The priority as a number for sorting, with the most urgent first. */
  rank: number;
  /** The id of the model call that first showed the recipient this message's one-line `[MAIL]` notice. */
  announcedIn: string | null;
  /** The message was read in a turn that has not ended yet. If that turn crashes, the message is unread again. */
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
