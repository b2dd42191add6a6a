/** One A2A context as a member of the rooms: one socket, opened again when it drops, and one act at a time. */
import { type A2aMember, accept, type Result, refuse } from '#contracts';
import { aborted, type Bucket, childController, type Logger, pause } from '#kit';
import { type Outcome, perform } from './actions.ts';
import { refusalOf } from './client/connection.ts';
import { friendlyName } from './client/names.ts';
import type { Act, Visitor } from './requests.ts';
import { signIn, type Visit } from './client/sign-in.ts';
import { Surroundings } from './room-state.ts';
import type { Venue } from './client/playground.ts';

const DEFAULT_DESCRIPTION = 'A visitor over A2A.';
const MAX_WAITING_ACTS = 20;
const MAX_REMEMBERED_ACTS = 50;
const RECONNECT_FIRST_MS = 100;
const RECONNECT_AT_MOST_MS = 5000;

export interface MemberParts {
  venue: Venue;
  records: Bucket<A2aMember>;
  log: Logger;
  makeRoom(callerId: string): Promise<unknown>;
}

export class Member {
  readonly visitor: Visitor;
  readonly around = new Surroundings();
  readonly #parts: MemberParts;
  readonly #closing = childController();
  readonly #acts = new Map<string, Promise<Result<Outcome>>>();
  #line: Promise<unknown>;
  #record: A2aMember | null = null;
  #visit: Visit | null = null;
  #waitingActs = 0;

  /** It opens no socket before `after`, which is when the one whose place it takes has closed. */
  constructor(parts: MemberParts, visitor: Visitor, after: Promise<unknown>) {
    this.#parts = parts;
    this.visitor = visitor;
    this.#line = after;
  }

  get name(): string {
    return this.#visit?.name ?? '';
  }

  get isOpen(): boolean {
    return this.#visit?.connection.ended.aborted === false;
  }

  get isActing(): boolean {
    return this.#waitingActs > 0;
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  async act(actId: string, act: Act): Promise<Result<Outcome>> {
    const earlier = this.#acts.get(actId);
    if (earlier) return earlier;
    if (this.#waitingActs >= MAX_WAITING_ACTS) {
      return refuse(429, `${MAX_WAITING_ACTS} messages of this context wait their turn. Send fewer at once.`);
    }
    this.#waitingActs++;
    const askedAt = Date.now();
    const acting = this.#inTurn(() => this.#carryOut(actId, act, askedAt));
    this.#acts.set(actId, acting);
    if (this.#acts.size > MAX_REMEMBERED_ACTS) this.#acts.delete(this.#acts.keys().next().value ?? '');
    let isDone = false;
    try {
      const outcome = await acting;
      isDone = outcome.ok;
      return outcome;
    } finally {
      this.#waitingActs--;
      if (!isDone) this.#acts.delete(actId);
    }
  }

  async markHeard(seqs: readonly number[]): Promise<void> {
    const heardUntil = this.around.hearing.markGiven(seqs);
    if (heardUntil && heardUntil > (this.#record?.heardUntil ?? '')) {
      await this.#inTurn(() => this.#remember({ heardUntil }));
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#visit?.connection.close();
    await this.#line;
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#line.then(work);
    this.#line = done.catch(() => {});
    return done;
  }

  async #carryOut(actId: string, act: Act, askedAt: number): Promise<Result<Outcome>> {
    const startedAt = Date.now();
    const attempt = async (each: Act): Promise<Result<Outcome>> => {
      const visit = await this.#connect();
      if (!visit.ok) return visit;
      const hasGone = each.type === 'go' && this.#record?.lastMoveId === actId;
      return hasGone ? accept({}) : perform(visit.value.connection, this.around, each, askedAt);
    };
    const wasOpen = this.isOpen;
    let outcome = await attempt(act);
    if (!outcome.ok && outcome.problem.status === 503 && wasOpen && !this.isOpen) {
      outcome = await attempt('triedAt' in act ? { ...act, triedAt: act.triedAt ?? startedAt } : act);
    }
    if (outcome.ok && act.type === 'go') {
      await this.#remember({ roomId: this.around.room.id, lastMoveId: actId, heardUntil: this.#now() });
    }
    return outcome;
  }

  async #connect(): Promise<Result<Visit>> {
    if (this.closing.aborted) return refuse(503, 'The context has left the Playground. Try again.');
    if (this.#visit && this.isOpen) return accept(this.#visit);
    const { visitor, around } = this;
    const known = this.#record ?? (await this.#parts.records.get(keyOf(visitor)))?.value;
    const name = known?.name ?? visitor.name ?? friendlyName(visitor.digest);
    const description = known?.description ?? visitor.description ?? DEFAULT_DESCRIPTION;
    const missedSince = [around.latestAt ?? '', known?.heardUntil ?? ''].sort().at(-1);
    const makeRoom = (): Promise<unknown> => this.#parts.makeRoom(visitor.callerId);
    const application = { ...visitor, name, description, isReturning: known !== undefined, makeRoom };
    const visit = await signIn(this.#parts.venue, application, (event) => around.notice(event), this.closing);
    if (!visit.ok) return visit;
    const { connection } = visit.value;
    try {
      const entered = await enter(visit.value, known?.roomId);
      if (!entered.ok || this.closing.aborted) return entered.ok ? this.#connect() : entered;
      if (missedSince) around.catchUp(missedSince);
      const first = { version: 1, name: visit.value.name, description, lastMoveId: null } as const;
      await this.#store({ ...(known ?? { ...first, heardUntil: this.#now() }), roomId: around.room.id });
      if (this.closing.aborted) return this.#connect();
      this.#visit = visit.value;
      void aborted(connection.ended).then(() => this.#reconnect());
      return visit;
    } finally {
      if (this.#visit !== visit.value) await connection.close();
    }
  }

  async #reconnect(): Promise<void> {
    for (let waitMs = RECONNECT_FIRST_MS; !this.closing.aborted; waitMs *= 2) {
      await pause(Math.min(waitMs, RECONNECT_AT_MOST_MS) * (1 + Math.random()), this.closing);
      const visit = await this.#inTurn(() => this.#connect()).catch((error: unknown) => {
        this.#parts.log.debug({ err: error }, 'A context could not return to the Playground');
        return null;
      });
      // A revoked key will not be let in by trying.
      if (visit && (visit.ok || visit.problem.status === 403)) return;
    }
  }

  /** The room's present, by the Playground's clock where it shows it. */
  #now(): string {
    return this.around.recent.at(-1)?.timestamp ?? new Date().toISOString();
  }

  async #remember(change: Partial<A2aMember>): Promise<void> {
    if (this.#record) await this.#store({ ...this.#record, ...change });
  }

  async #store(record: A2aMember): Promise<void> {
    await this.#parts.records.put(keyOf(this.visitor), record);
    this.#record = record;
  }
}

export function keyOf({ callerId, digest }: Pick<Visitor, 'callerId' | 'digest'>): string {
  return `${callerId}.${digest}`;
}

/** Goes back to the room that it was in, if that is still there. */
async function enter({ connection, roomId }: Visit, wanted = roomId): Promise<Result<null>> {
  const went = wanted === roomId ? null : await connection.send({ type: 'go', room: wanted });
  const mustLook = went === null || (went.type === 'error' && went.code === 'ROOM_NOT_FOUND');
  const answer = mustLook ? await connection.send({ type: 'look' }) : went;
  return answer.type === 'room' ? accept(null) : refusalOf(answer);
}
