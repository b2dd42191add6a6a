/** One A2A context as a room member. It has one socket, reconnects when that drops, and runs one action at a time. */

import { LRUCache } from 'lru-cache';
import { type A2aMember, accept, exponentialBackoffMs, type Result, refuse } from '#contracts';
import { aborted, type Bucket, childController, type Logger, pause } from '#kit';
import { type Outcome, performAction } from './actions.ts';
import { refusalOf } from './client/connection.ts';
import { friendlyName } from './client/names.ts';
import type { Playground } from './client/playground.ts';
import { type Session, signIn } from './client/sign-in.ts';
import type { Action, Identity } from './requests.ts';
import { RoomState } from './room-state.ts';

const DEFAULT_DESCRIPTION = 'A visitor over A2A.';
const MAX_QUEUED_ACTIONS = 20;
const MAX_REMEMBERED_ACTIONS = 50;
const RECONNECT_FIRST_MS = 100;
const RECONNECT_AT_MOST_MS = 5000;

export interface MemberDeps {
  playground: Playground;
  records: Bucket<A2aMember>;
  log: Logger;
  freeSocket(callerId: string): Promise<unknown>;
}

export class Member {
  readonly identity: Identity;
  readonly roomState = new RoomState();
  readonly #deps: MemberDeps;
  readonly #closing = childController();
  readonly #actions = new LRUCache<string, Promise<Result<Outcome>>>({ max: MAX_REMEMBERED_ACTIONS });
  #queue: Promise<unknown>;
  #record: A2aMember | null = null;
  #session: Session | null = null;
  #queuedActions = 0;

  /** The member opens no socket until `after` resolves, which is when the member that it evicted has closed. */
  constructor(deps: MemberDeps, identity: Identity, after: Promise<unknown>) {
    this.#deps = deps;
    this.identity = identity;
    this.#queue = after;
  }

  get name(): string {
    return this.#session?.name ?? '';
  }

  get isOpen(): boolean {
    return this.#session?.connection.ended.aborted === false;
  }

  get isActing(): boolean {
    return this.#queuedActions > 0;
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  async perform(actionId: string, action: Action): Promise<Result<Outcome>> {
    const earlier = this.#actions.peek(actionId);
    if (earlier) return earlier;
    if (this.#queuedActions >= MAX_QUEUED_ACTIONS) {
      return refuse(
        429,
        `${MAX_QUEUED_ACTIONS} messages of this context wait their turn. Send fewer at once.`,
      );
    }
    this.#queuedActions++;
    const askedAt = Date.now();
    const acting = this.#enqueue(() => this.#execute(actionId, action, askedAt));
    this.#actions.set(actionId, acting);
    let isDone = false;
    try {
      const outcome = await acting;
      isDone = outcome.ok;
      return outcome;
    } finally {
      this.#queuedActions--;
      if (!isDone) this.#actions.delete(actionId);
    }
  }

  async markRead(seqs: readonly number[]): Promise<void> {
    const heardUntil = this.roomState.buffer.markRead(seqs);
    if (heardUntil && heardUntil > (this.#record?.heardUntil ?? '')) {
      await this.#enqueue(() => this.#remember({ heardUntil }));
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#session?.connection.close();
    await this.#queue;
  }

  #enqueue<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #execute(actionId: string, action: Action, askedAt: number): Promise<Result<Outcome>> {
    const startedAt = Date.now();
    const attempt = async (each: Action): Promise<Result<Outcome>> => {
      const session = await this.#connect();
      if (!session.ok) return session;
      const hasGone = each.type === 'go' && this.#record?.lastMoveId === actionId;
      return hasGone ? accept({}) : performAction(session.value.connection, this.roomState, each, askedAt);
    };
    const wasOpen = this.isOpen;
    let outcome = await attempt(action);
    if (!outcome.ok && outcome.problem.status === 503 && wasOpen && !this.isOpen) {
      outcome = await attempt(
        'triedAt' in action ? { ...action, triedAt: action.triedAt ?? startedAt } : action,
      );
    }
    if (outcome.ok && action.type === 'go') {
      await this.#remember({ roomId: this.roomState.room.id, lastMoveId: actionId, heardUntil: this.#now() });
    }
    return outcome;
  }

  async #connect(): Promise<Result<Session>> {
    if (this.closing.aborted) return refuse(503, 'The context has left the Playground. Try again.');
    if (this.#session && this.isOpen) return accept(this.#session);
    const { identity, roomState } = this;
    const known = this.#record ?? (await this.#deps.records.get(keyOf(identity)))?.value;
    const name = known?.name ?? identity.name ?? friendlyName(identity.digest);
    const description = known?.description ?? identity.description ?? DEFAULT_DESCRIPTION;
    const missedSince = [roomState.latestAt ?? '', known?.heardUntil ?? ''].sort().at(-1);
    const freeSocket = (): Promise<unknown> => this.#deps.freeSocket(identity.callerId);
    const request = { ...identity, name, description, isReturning: known !== undefined, freeSocket };
    const session = await signIn(
      this.#deps.playground,
      request,
      (event) => roomState.apply(event),
      this.closing,
    );
    if (!session.ok) return session;
    const { connection } = session.value;
    try {
      const entered = await enter(session.value, known?.roomId);
      if (!entered.ok || this.closing.aborted) return entered.ok ? this.#connect() : entered;
      if (missedSince) roomState.catchUp(missedSince);
      const first = { version: 1, name: session.value.name, description, lastMoveId: null } as const;
      await this.#store({ ...(known ?? { ...first, heardUntil: this.#now() }), roomId: roomState.room.id });
      if (this.closing.aborted) return this.#connect();
      this.#session = session.value;
      void aborted(connection.ended).then(() => this.#reconnect());
      return session;
    } finally {
      if (this.#session !== session.value) await connection.close();
    }
  }

  async #reconnect(): Promise<void> {
    for (let failures = 1; !this.closing.aborted; failures++) {
      const waitMs = exponentialBackoffMs(failures, RECONNECT_FIRST_MS, RECONNECT_AT_MOST_MS);
      await pause(waitMs * (1 + Math.random()), this.closing);
      const session = await this.#enqueue(() => this.#connect()).catch((error: unknown) => {
        this.#deps.log.debug({ err: error }, 'A context could not return to the Playground');
        return null;
      });
      // Stop on a 403, since retrying cannot help a revoked key.
      if (session && (session.ok || session.problem.status === 403)) return;
    }
  }

  /** The time of the room's latest message by the Playground's clock, or our own time if the room has none. */
  #now(): string {
    return this.roomState.recent.at(-1)?.timestamp ?? new Date().toISOString();
  }

  async #remember(change: Partial<A2aMember>): Promise<void> {
    if (this.#record) await this.#store({ ...this.#record, ...change });
  }

  async #store(record: A2aMember): Promise<void> {
    await this.#deps.records.put(keyOf(this.identity), record);
    this.#record = record;
  }
}

export function keyOf({ callerId, digest }: Pick<Identity, 'callerId' | 'digest'>): string {
  return `${callerId}.${digest}`;
}

/** Returns to the member's previous room, or stays in the starting room if the previous one no longer exists. */
async function enter({ connection, roomId }: Session, wanted = roomId): Promise<Result<null>> {
  const went = wanted === roomId ? null : await connection.send({ type: 'go', room: wanted });
  const mustLook = went === null || (went.type === 'error' && went.code === 'ROOM_NOT_FOUND');
  const answer = mustLook ? await connection.send({ type: 'look' }) : went;
  return answer.type === 'room' ? accept(null) : refusalOf(answer);
}
