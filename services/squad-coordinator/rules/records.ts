/** What MongoDB holds: the public fields, with dates as dates, and the coordinator's own beside them. */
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
  /** Its user set maxBudgetUsd, so every model must have a price. */
  hasOwnBudget?: boolean;
  unpricedModels: string[];
  /** Model calls whose runner was lost before it could say what they cost. */
  lostCalls: number;
  /** How often the Director has been told that nobody is working, since a task last changed. */
  nudges: number;
  namesTaken: Partial<Record<Role, number>>;
  lastOrdinal: number;
}

/** What lasts for one turn. */
export interface TurnState {
  claimId: string;
  /** It has waited, asked or finished, so its model is not to be called again. */
  isOver: boolean;
  isResumed: boolean;
  /** It has been sent its packet, though that may not have arrived. */
  isOpened: boolean;
  /** A tool has shown it mail since its last model call. */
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
  /** One more with each lease. A write that names another is refused. */
  epoch: number;
  /** Null while nobody holds its lease. */
  leaseUntil: Date | null;
  turn: TurnState | null;
  /** From when a runner may claim it. */
  dueAt: Date | null;
  /** It has mail of which it has not been told. */
  hasNews: boolean;
  /** Its last turn was cut short, or it has not had its first. */
  hasMoreToDo: boolean;
  /** Its next turn picks up after a crash or a parking. */
  mustResume: boolean;
  wakeAt: Date | null;
  /** These three count a run of such turns, and start again after any other. */
  crashes: number;
  outages: number;
  reminders: number;
  seenGoalVersion: number;
  /** How many model calls of its conversations have been answered. */
  steps: number;
  sessionFormat: string | null;
  transcriptPages: number;
  contextTokens: number;
  /** The latest effects since the last checkpoint that it wrote itself. */
  deeds: string[];
  hasUnsavedDeeds: boolean;
}

export interface TaskRecord extends Ordered, Dated<Omit<Task, 'result'>, 'createdAt' | 'updatedAt'> {
  /** Rules only ever write it, so it is not loaded for them. */
  result?: string | null;
  /** Who hears of its end: an agent id, or "user". */
  createdBy: string;
  /** The latest version that its assignee has been shown. */
  seenVersion: number;
  /** Its assignee has been mailed this version. That waits for its dependencies. */
  isBriefed: boolean;
}

export interface MessageRecord extends Ordered, Dated<Omit<Message, 'readAt'>, 'createdAt'> {
  readAt: Date | null;
  /** Its priority, as it sorts. */
  rank: number;
  /** The step of a turn at which its recipient was told of it. */
  announcedIn: string | null;
  /** It was read in a turn that has not ended well yet. A crash makes it unread again. */
  isReadUnsettled: boolean;
  /** Its reader's `steps` when it was read. The model sees the text only in the step after. */
  readAtStep?: number;
  /** CacheStamp it shows this version of a task, or of the goal. */
  shows?: { taskId: string; version: number } | { goalVersion: number };
}

export type CheckpointRecord = Ordered & Dated<Checkpoint, 'createdAt'>;
export type FileRecord = Ordered & Dated<MissionFile, 'updatedAt'> & { missionId: string };

/** A file's content, as the hashes of its chunks. Null where there is no file. */
export type Version = string[] | null;
