/** Reads what the stores hold at the end of a run, bypassing the proxies and the gateways. */
import { MongoClient } from 'mongodb';
import pg from 'pg';
import {
  DEFAULT_MISSION_ID,
  type DeadLetter,
  LIST_MATCHES,
  type LogSpec,
  MATCH_LOG,
  MAX_PAGE_SIZE,
  type MatchEvent,
  type MatchSummary,
  type MissionStatus,
  READ_EVENTS,
  READ_GRADING,
  READ_TOURNAMENT,
  RESULT_LOG,
  type RequestSpec,
  type ResultEvent,
  ROOM_LOG,
  type RoomEvent,
  SQUAD_LOG,
  type SquadEvent,
  TOURNAMENT_LOG,
  type TournamentEvent,
  type TournamentState,
} from '#contracts';
import { ask, type Bus, DeadLetterQueue, EventLog } from '#kit';
import { type EventRow, urlBeside } from '../../../services/a2a-gateway/admin.ts';
import { collectionsOf, listFiles, readBytes } from '../../../services/squad-coordinator/admin.ts';
import type { ChaosStack } from './stack.ts';
import { POISON_INDEX } from './workload/poison.ts';

const CONNECT_WITHIN_MS = 2000;

export interface StoredMatch {
  id: string;
  log: MatchEvent[];
  results: ResultEvent['type'][];
  history: { events: MatchEvent[]; rows: MatchSummary[]; isGraded: boolean };
}

export interface StoredTournament {
  id: string;
  log: TournamentEvent[];
  history: TournamentState | null;
}

export interface StoredMission {
  id: string;
  goal: string;
  status: MissionStatus;
  spentUsd: number;
  /** The cost of each model call for which one was reported. */
  costsUsd: number[];
  /** The mission's events in MongoDB. `relayed` has the same events as they are in NATS. */
  events: SquadEvent[];
  relayed: SquadEvent[];
  tasks: { taskId: string; title: string }[];
  mail: { messageId: string; content: string }[];
  checkpoints: { checkpointId: string; phase: string }[];
  transcripts: string;
  /** The lines of all the mission's files. */
  lines: string[];
}

export interface StoredTask {
  id: string;
  state: string;
  events: Pick<EventRow, 'kind' | 'key' | 'body'>[];
}

export interface Stores {
  matches: StoredMatch[];
  tournaments: StoredTournament[];
  missions: StoredMission[];
  a2aTasks: StoredTask[];
  rooms: RoomEvent[];
  deadLetters: DeadLetter[];
}

export class StoreReader {
  readonly #stack: ChaosStack;
  readonly #bus: Bus;
  readonly #logs = new Map<string, { events: unknown[]; seq: number }>();

  constructor(stack: ChaosStack, bus: Bus) {
    this.#stack = stack;
    this.#bus = bus;
  }

  /** Reads everything. Rejects while a server or the history service is down. */
  async read(): Promise<Stores> {
    const reads = [
      this.#matches(),
      this.#tournaments(),
      this.#missions(),
      this.#a2aTasks(),
      this.#log(ROOM_LOG),
      new DeadLetterQueue(this.#bus).list(),
    ] as const;
    // Even if one read fails, wait for the others, so that none is still running during the next call.
    await Promise.allSettled(reads);
    const [matches, tournaments, missions, a2aTasks, rooms, deadLetters] = await Promise.all(reads);
    return { matches, tournaments, missions, a2aTasks, rooms, deadLetters };
  }

  async #matches(): Promise<StoredMatch[]> {
    const events = (await this.#log(MATCH_LOG)).filter(({ data }) => data.index < POISON_INDEX);
    const results = await this.#log(RESULT_LOG);
    const rows: MatchSummary[] = [];
    for (let cursor: string | undefined, isFirst = true; isFirst || cursor; isFirst = false) {
      const page = await this.#ask(LIST_MATCHES, { limit: MAX_PAGE_SIZE, cursor });
      rows.push(...page.matches);
      cursor = page.next_cursor ?? undefined;
    }
    const matches: StoredMatch[] = [];
    for (const id of new Set([...events.map(({ subject }) => subject), ...rows.map((row) => row.id)])) {
      const { items } = await this.#ask(READ_EVENTS, { match_id: id, offset: 0 });
      const isGraded = (await this.#ask(READ_GRADING, { match_id: id })) !== null;
      matches.push({
        id,
        log: about(id, events),
        results: about(id, results).map(({ type }) => type),
        history: { events: items, rows: rows.filter((row) => row.id === id), isGraded },
      });
    }
    return matches;
  }

  async #tournaments(): Promise<StoredTournament[]> {
    const events = await this.#log(TOURNAMENT_LOG);
    return Promise.all(
      [...new Set(events.map(({ subject }) => subject))].map(async (id) => ({
        id,
        log: about(id, events),
        history: await this.#ask(READ_TOURNAMENT, { tournament_id: id }),
      })),
    );
  }

  async #missions(): Promise<StoredMission[]> {
    const relayed = await this.#log(SQUAD_LOG);
    const client = new MongoClient(this.#stack.urlOf('mongodb'), {
      serverSelectionTimeoutMS: CONNECT_WITHIN_MS,
    });
    try {
      const db = collectionsOf(client.db());
      const missions = await db.missions.find({ missionId: { $ne: DEFAULT_MISSION_ID } }).toArray();
      const stored: StoredMission[] = [];
      for (const { missionId, goal, status, spentUsd } of missions) {
        const agentIds = await db.agents.distinct('agentId', { missionId });
        const calls = await db.calls.find({ missionId }).toArray();
        const events = await db.events.find({ missionId }, { sort: { ordinal: 1 } }).toArray();
        const checkpoints = await db.checkpoints.find({ missionId, automatic: false }).toArray();
        const pages = await db.transcripts.find({ agentId: { $in: agentIds } }).toArray();
        const files = await Promise.all(
          (await listFiles({ db }, missionId)).map((file) => readBytes({ db }, file)),
        );
        stored.push({
          id: missionId,
          goal,
          status,
          spentUsd,
          costsUsd: calls.flatMap(({ usage }) => usage?.costUsd ?? []),
          events: events.map(({ event }) => event),
          relayed: about(missionId, relayed),
          tasks: await db.tasks.find({ missionId }).toArray(),
          mail: await db.messages.find({ missionId }).toArray(),
          checkpoints: checkpoints.map(({ checkpointId, resumePointer: { phase } }) => ({
            checkpointId,
            phase,
          })),
          transcripts: pages.map(({ text }) => text).join(''),
          lines: files.flatMap((bytes) => (bytes.ok ? bytes.value.toString().split('\n') : [])),
        });
      }
      return stored;
    } finally {
      await client.close();
    }
  }

  async #a2aTasks(): Promise<StoredTask[]> {
    const connectionString = urlBeside(this.#stack.urlOf('postgres'));
    const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_WITHIN_MS });
    await client.on('error', () => {}).connect();
    const { rows } = await client
      .query<StoredTask>(`
        select id, state, json_agg(json_build_object('kind', kind, 'key', key, 'body', body) order by seq) as events
        from tasks join task_events on task_id = id group by id`)
      .finally(() => client.end());
    return rows;
  }

  /** All events of a log. Each call reads only those added since the previous call. */
  async #log<Event>(spec: LogSpec<Event>): Promise<Event[]> {
    // Without this, our reader would record unreadable messages as dead letters, which is the stack's job here.
    const log = new EventLog(this.#bus, { ...spec, hasNoConsumer: false });
    const read = this.#logs.get(spec.stream) ?? { events: [], seq: 0 };
    this.#logs.set(spec.stream, read);
    for (let at = await log.next('*', read.seq); at; at = await log.next('*', at.seq)) {
      read.events.push(at.event);
      read.seq = at.seq;
    }
    return [...read.events] as Event[];
  }

  async #ask<Input, Output>(spec: RequestSpec<Input, Output>, input: Input): Promise<Output> {
    const answer = await ask(this.#bus, spec, input);
    if (!answer.ok) throw new Error(answer.problem.detail);
    return answer.value;
  }
}

function about<Event extends { subject: string }>(id: string, events: Event[]): Event[] {
  return events.filter(({ subject }) => subject === id);
}
