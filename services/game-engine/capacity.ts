import {
  accept,
  backlogFor,
  EXAM_LOG,
  isSettled,
  type LogSpec,
  MATCH_LOG,
  overLimit,
  type Refusal,
  type Result,
  TOURNAMENT_LOG,
} from '#contracts';
import { Backlog, type Bus, EventLog, idsIn, memoizeFor, storeUse, unacknowledgedIn } from '#kit';
import type { EngineConfig } from './config.ts';

const MIB = 1024 * 1024;
/** New work is refused once the NATS store is this full, so that running work has room to finish. */
const NEARLY_FULL = 0.9;
const MEASURE_STORE_EVERY_MS = 1000;
const RETRY_BACKLOG_AFTER_MS = 5000;
const RETRY_STORE_AFTER_MS = 60_000;

type Kind = 'matches' | 'tournaments' | 'exams';
type Begin = () => Promise<unknown>;

/** Refuses new matches, tournaments and exams when too many are unfinished, or the NATS store is nearly full. */
export class Capacity {
  /** The refusal for new work while the store is nearly full, otherwise null. */
  readonly storeRefusal: () => Promise<Refusal | null>;
  readonly #config: EngineConfig;
  readonly #backlogs: Record<Kind, Backlog>;

  constructor(bus: Bus, config: EngineConfig) {
    this.#config = config;
    // Each unfinished match has exactly one unacknowledged event, so counting those events counts the matches.
    const matches = new Backlog(() => unacknowledgedIn(bus, MATCH_LOG, 'game-engine'));
    this.#backlogs = {
      matches,
      tournaments: new Backlog(studyCounter(bus, TOURNAMENT_LOG)),
      exams: new Backlog(studyCounter(bus, EXAM_LOG)),
    };
    this.storeRefusal = memoizeFor(MEASURE_STORE_EVERY_MS, storeChecker(bus, config));
  }

  admitMatch(isForKey: boolean, begin: Begin): Promise<Result<null>> {
    const max = backlogFor(this.#config.AGORA_MAX_MATCHES, isForKey);
    const detail = `${max} matches are unfinished, which is the limit${isForKey ? ' for keys' : ''}.`;
    return this.#admit('matches', max, detail, begin);
  }

  admitTournament(begin: Begin): Promise<Result<null>> {
    const max = this.#config.AGORA_MAX_TOURNAMENTS;
    const detail = `${max} tournaments are running or paused, which is the limit.`;
    return this.#admit('tournaments', max, detail, begin);
  }

  admitExam(begin: Begin): Promise<Result<null>> {
    const max = this.#config.AGORA_MAX_EXAMS;
    return this.#admit('exams', max, `${max} exams are running or paused, which is the limit.`, begin);
  }

  async #admit(kind: Kind, max: number, detail: string, begin: Begin): Promise<Result<null>> {
    const refusal = await this.storeRefusal();
    if (refusal) return refusal;
    const isAdmitted = await this.#backlogs[kind].admit(max, begin);
    return isAdmitted ? accept(null) : overLimit(kind, detail, RETRY_BACKLOG_AFTER_MS);
  }
}

/** Counts the unfinished tournaments or exams. Remembers the ended ones, so that they are not read again. */
function studyCounter(
  bus: Bus,
  spec: LogSpec<{ data: Parameters<typeof isSettled>[0] }>,
): () => Promise<number> {
  const log = new EventLog(bus, spec);
  let ended = new Set<string>();
  const hasEnded = async (id: string): Promise<boolean> => {
    if (ended.has(id)) return true;
    // Count one whose last event cannot be read as unfinished, instead of failing every start request.
    const last = await log.last(id).catch(() => undefined);
    return last === null || (last !== undefined && isSettled(last.event.data));
  };
  return async () => {
    const ids = await idsIn(bus, spec);
    const endings = await Promise.all(ids.map(hasEnded));
    ended = new Set(ids.filter((_id, place) => endings[place]));
    return ids.length - ended.size;
  };
}

function storeChecker(bus: Bus, { AGORA_STORE_MB }: EngineConfig): () => Promise<Refusal | null> {
  let wasFull = false;
  return async () => {
    const { usedBytes, sizeBytes } = await storeUse(bus);
    const [used, size] = [usedBytes / MIB, Math.min(sizeBytes / MIB, AGORA_STORE_MB ?? Infinity)];
    const isFull = used >= size * NEARLY_FULL;
    const detail = `The NATS store holds ${Math.round(used)} of its ${Math.round(size)} MiB, and the rest is kept for running matches. Give it more room, or lower AGORA_RETENTION_DAYS.`;
    if (isFull && !wasFull) bus.log.warn(`No match will begin. ${detail}`);
    wasFull = isFull;
    return isFull ? overLimit('store', detail, RETRY_STORE_AFTER_MS) : null;
  };
}
