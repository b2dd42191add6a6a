/** The members whose sockets are open on this replica. When full, the pool evicts the least recently used member. */
import { accept, type Result, refuse } from '#contracts';
import { pause } from '#kit';
import { keyOf, Member, type MemberDeps } from './member.ts';
import type { Action, ContextRef, Identity, MessagePage, Poll, RoomSnapshot } from './requests.ts';

/** A Playground allows this many sockets for one key or owner. */
const MAX_SOCKETS_PER_CALLER = 5;
const MAX_LISTED_OTHERS = 100;
/** A member counts as in use for this long after a request, so it is not evicted between a task's requests. */
const IN_USE_FOR_MS = 200;
/** A new member waits this long for an idle member to evict. After that, it may evict a member that is only listening. */
const EVICT_LISTENERS_AFTER_MS = 3000;
const WAIT_FOR_SOCKET_MS = 15_000;
const POLL_EVERY_MS = 50;

interface PoolEntry {
  member: Member;
  usedAt: number;
  listeners: number;
}

export class SocketPool {
  readonly #deps: MemberDeps;
  readonly #maxSockets: number;
  /** Ordered by last action, least recent first. */
  readonly #entries = new Map<string, PoolEntry>();

  constructor(deps: Omit<MemberDeps, 'freeSocket'>, maxSockets: number) {
    this.#maxSockets = maxSockets;
    const freeSocket = (callerId: string): Promise<unknown> => {
      const spare = this.#entriesOf(callerId).find((entry) => entry.member.isOpen && isUnusedFor(entry, 0));
      return this.#close((entry) => entry === spare);
    };
    this.#deps = { ...deps, freeSocket };
  }

  get callerIds(): string[] {
    return [...new Set([...this.#entries.values()].map(({ member }) => member.identity.callerId))];
  }

  async perform(
    identity: Identity,
    actionId: string,
    action: Action,
    signal: AbortSignal,
  ): Promise<Result<RoomSnapshot>> {
    const since = Date.now();
    let entry = this.#entryFor(identity, 0);
    while (!entry) {
      await pause(POLL_EVERY_MS, signal);
      if (signal.aborted || Date.now() - since > WAIT_FOR_SOCKET_MS) {
        return refuse(429, 'Too many contexts are speaking at once. Reuse a contextId, or try again.');
      }
      entry = this.#entryFor(identity, Date.now() - since);
    }
    const outcome = await entry.member.perform(actionId, action);
    entry.usedAt = Date.now();
    return outcome.ok ? accept({ ...this.#snapshotOf(entry.member), ...outcome.value }) : outcome;
  }

  async poll(query: Poll, ...signals: AbortSignal[]): Promise<MessagePage> {
    const entry = this.#entries.get(keyOf(query));
    if (!entry) return { heard: [], dropped: 0, presence: 'unknown' };
    const { member } = entry;
    entry.listeners++;
    const page = await member.roomState.buffer.read(query, member.closing, ...signals);
    entry.listeners--;
    entry.usedAt = Date.now();
    return { ...page, presence: member.closing.aborted ? 'closed' : 'present' };
  }

  async markRead(context: ContextRef, seqs: readonly number[]): Promise<void> {
    await this.#entries.get(keyOf(context))?.member.markRead(seqs);
  }

  closeIdle(idleMs: number): Promise<unknown> {
    return this.#close((entry) => isUnusedFor(entry, idleMs));
  }

  closeAllOf(callerId: string): Promise<unknown> {
    return this.#close(({ member }) => member.identity.callerId === callerId);
  }

  closeAll(): Promise<unknown> {
    return this.#close(() => true);
  }

  #close(isChosen: (entry: PoolEntry) => boolean): Promise<unknown> {
    const chosen = [...this.#entries].filter(([, entry]) => isChosen(entry));
    for (const [key] of chosen) this.#entries.delete(key);
    return Promise.all(chosen.map(([, { member }]) => member.close()));
  }

  /**
   * Finds or adds the context's member, or returns null if the pool is full and none can be evicted yet. Synchronous,
   * so that two new members cannot take the same free slot.
   */
  #entryFor(identity: Identity, waitedMs: number): PoolEntry | null {
    const key = keyOf(identity);
    let entry = this.#entries.get(key);
    if (!entry) {
      const candidates = this.#evictionCandidates(identity);
      const evicted =
        candidates.find((each) => isUnusedFor(each, IN_USE_FOR_MS)) ??
        candidates.find(({ member }) => waitedMs >= EVICT_LISTENERS_AFTER_MS && !member.isActing);
      if (candidates.length > 0 && !evicted) return null;
      const freed = this.#close((each) => each === evicted);
      entry = { member: new Member(this.#deps, identity, freed), usedAt: Date.now(), listeners: 0 };
    }
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry;
  }

  /** The members of which one must be evicted before this context can join. Empty if there is a free slot. */
  #evictionCandidates({ callerId }: Identity): PoolEntry[] {
    const own = this.#entriesOf(callerId);
    if (own.length >= MAX_SOCKETS_PER_CALLER) return own;
    return this.#entries.size >= this.#maxSockets ? [...this.#entries.values()] : [];
  }

  #entriesOf(callerId: string): PoolEntry[] {
    return [...this.#entries.values()].filter(({ member }) => member.identity.callerId === callerId);
  }

  #snapshotOf({ name, roomState, identity }: Member): RoomSnapshot {
    const others = [...roomState.others.values()];
    const idleIds = this.#entriesOf(identity.callerId)
      .filter(({ listeners }) => listeners === 0)
      .map(({ member }) => member.roomState.selfId);
    return {
      name,
      room: roomState.room,
      exits: roomState.exits,
      others: others.slice(0, MAX_LISTED_OTHERS),
      mayBeAnswered: others.some(({ id }) => !idleIds.includes(id)),
      unheard: roomState.buffer.unheard,
    };
  }
}

function isUnusedFor({ member, usedAt, listeners }: PoolEntry, ms: number): boolean {
  return !member.isActing && listeners === 0 && Date.now() - usedAt >= ms;
}
