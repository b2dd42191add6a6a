import type { Binary, Collection, Db, IndexDescription, MongoClient } from 'mongodb';
import type { MissionAccount, SquadEvent, ToolOutcome, Usage } from '#contracts';
import type {
  AgentRecord,
  CheckpointRecord,
  FileRecord,
  MessageRecord,
  MissionRecord,
  Ordered,
  TaskRecord,
  Version,
} from '../rules/records.ts';

/** A mission's event in MongoDB, from where the relay copies it to NATS. `ordinal` is the event's `seq`. */
export interface EventRecord extends Ordered {
  missionId: string;
  createdAt: Date;
  event: SquadEvent;
}

interface Records {
  /** `revision` counts the transactions on the mission. */
  missions: MissionRecord & { revision?: number };
  agents: AgentRecord;
  tasks: TaskRecord;
  messages: MessageRecord;
  checkpoints: CheckpointRecord;
  events: EventRecord;
  files: FileRecord;
  chunks: { missionId: string; hash: string; size: number; data: Binary; expiresAt?: Date };
  /** The version of a file that an agent last read, and how far it has read a version that it has not finished. */
  baselines: {
    missionId: string;
    agentId: string;
    path: string;
    chunks: Version;
    reading?: { chunks: string[]; lines: number };
    /** The encoding that the agent last named when it read the file. */
    readAs?: string;
  };
  /** The latest changes to each path, oldest first. */
  fileLogs: { missionId: string; path: string; changes: { by: string; chunks: Version }[] };
  transcripts: { agentId: string; sessionId: string; page: number; text: string };
  /** The recorded outcome of each tool call and each user command. An intent's outcome is provisional. */
  effects: { actor: string; callId: string; epoch: number; outcome: ToolOutcome | null; isIntent?: true };
  /** Every model call that was allowed. `usage` is missing until it has ended. */
  calls: {
    missionId: string;
    agentId: string;
    callId: string;
    epoch: number;
    begunAt: Date;
    usage?: Usage | null;
  };
  /** The tombstone of a deleted mission. `isComplete` is false until the mission is erased from every store. */
  deletions: { _id: string; account: MissionAccount; isComplete: boolean };
  meta: {
    _id: 'schema' | 'relay' | 'marks';
    version?: number;
    resumeToken?: unknown;
    logSeq?: number;
    /** In `marks`: the id of the NATS that was last used with this database, and when a mission last changed. */
    natsId?: string;
    changedAt?: string;
  };
}

export type Collections = { [Name in keyof Records]: Collection<Records[Name]> };

const BY_AGE = { key: { missionId: 1, ordinal: -1 } };

function unique(...fields: string[]): IndexDescription {
  return { key: Object.fromEntries(fields.map((field) => [field, 1])), unique: true };
}

export const INDEXES: Record<Exclude<keyof Records, 'meta'>, IndexDescription[]> = {
  missions: [unique('missionId'), { key: { ordinal: -1 } }],
  agents: [
    unique('agentId'),
    BY_AGE,
    { key: { missionId: 1, status: 1 } },
    { key: { dueAt: 1 } },
    { key: { leaseUntil: 1 } },
    { key: { 'turn.claimId': 1 }, sparse: true },
  ],
  tasks: [unique('taskId'), BY_AGE, { key: { missionId: 1, status: 1 } }],
  messages: [
    unique('messageId'),
    BY_AGE,
    { key: { toAgent: 1, readAt: 1, rank: 1, ordinal: 1 } },
    { key: { toAgent: 1, isReadUnsettled: 1 } },
    { key: { missionId: 1, threadId: 1, ordinal: -1 } },
  ],
  checkpoints: [unique('checkpointId'), BY_AGE, { key: { agentId: 1, ordinal: -1 } }],
  events: [unique('missionId', 'ordinal'), { key: { 'event.data.agentId': 1, ordinal: -1 }, sparse: true }],
  files: [unique('missionId', 'path'), BY_AGE],
  chunks: [unique('missionId', 'hash'), { key: { expiresAt: 1 }, expireAfterSeconds: 0 }],
  baselines: [unique('missionId', 'agentId', 'path')],
  fileLogs: [unique('missionId', 'path')],
  transcripts: [unique('agentId', 'sessionId', 'page')],
  effects: [unique('actor', 'callId')],
  calls: [unique('agentId', 'callId')],
  deletions: [{ key: { isComplete: 1 } }],
};

export function collectionsOf(db: Db): Collections {
  const names = [...Object.keys(INDEXES), 'meta'];
  return Object.fromEntries(names.map((name) => [name, db.collection(name)])) as unknown as Collections;
}

/** The database that the URL names, or else `agora`. */
export function databaseOf(client: MongoClient, url: string): Db {
  return client.db(/^[^/]+\/\/[^/]+\/[^?]/.test(url) ? undefined : 'agora');
}
