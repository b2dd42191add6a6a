/** The members whose sockets this replica holds. It makes room for a new one by closing the least used. */
import { accept, type Result, refuse } from '#contracts';
import { pause } from '#kit';
import { keyOf, Member, type MemberParts } from './member.ts';
import type { Act, ContextRef, HeardPage, Poll, Scene, Visitor } from './requests.ts';

/** What a Playground allows one key, or one owner. */
const MAX_SOCKETS_PER_CALLER = 5;
const MAX_LISTED_OTHERS = 100;
/** Between two requests of one task, a member is still in use. */
const IN_USE_FOR_MS = 200;
/** For so long a newcomer waits for an unused place, and then takes that of a member that only listens. */
const SPARE_LISTENERS_FOR_MS = 3000;
const WAIT_FOR_PLACE_MS = 15_000;
const LOOK_FOR_PLACE_EVERY_MS = 50;

interface Place {
  member: Member;
  usedAt: number;
  listeners: number;
}

export class Holder {
  readonly #parts: MemberParts;
  readonly #maxSockets: number;
  /** The least recently acting comes first. */
  readonly #places = new Map<string, Place>();

  constructor(parts: Omit<MemberParts, 'makeRoom'>, maxSockets: number) {
    this.#maxSockets = maxSockets;
    const makeRoom = (callerId: string): Promise<unknown> => {
      const spare = this.#placesOf(callerId).find((place) => place.member.isOpen && isUnusedFor(place, 0));
      return this.#close((place) => place === spare);
    };
    this.#parts = { ...parts, makeRoom };
  }

  get callerIds(): string[] {
    return [...new Set([...this.#places.values()].map(({ member }) => member.visitor.callerId))];
  }

  async act(visitor: Visitor, actId: string, act: Act, signal: AbortSignal): Promise<Result<Scene>> {
    const since = Date.now();
    let place = this.#placeFor(visitor, 0);
    while (!place) {
      await pause(LOOK_FOR_PLACE_EVERY_MS, signal);
      if (signal.aborted || Date.now() - since > WAIT_FOR_PLACE_MS) {
        return refuse(429, 'Too many contexts are speaking at once. Reuse a contextId, or try again.');
      }
      place = this.#placeFor(visitor, Date.now() - since);
    }
    const outcome = await place.member.act(actId, act);
    place.usedAt = Date.now();
    return outcome.ok ? accept({ ...this.#sceneOf(place.member), ...outcome.value }) : outcome;
  }

  async hear(poll: Poll, ...signals: AbortSignal[]): Promise<HeardPage> {
    const place = this.#places.get(keyOf(poll));
    if (!place) return { heard: [], dropped: 0, presence: 'unknown' };
    const { member } = place;
    place.listeners++;
    const page = await member.around.hearing.read(poll, member.closing, ...signals);
    place.listeners--;
    place.usedAt = Date.now();
    return { ...page, presence: member.closing.aborted ? 'closed' : 'present' };
  }

  async markHeard(context: ContextRef, seqs: readonly number[]): Promise<void> {
    await this.#places.get(keyOf(context))?.member.markHeard(seqs);
  }

  closeIdle(idleMs: number): Promise<unknown> {
    return this.#close((place) => isUnusedFor(place, idleMs));
  }

  closeAllOf(callerId: string): Promise<unknown> {
    return this.#close(({ member }) => member.visitor.callerId === callerId);
  }

  closeAll(): Promise<unknown> {
    return this.#close(() => true);
  }

  #close(isChosen: (place: Place) => boolean): Promise<unknown> {
    const chosen = [...this.#places].filter(([, place]) => isChosen(place));
    for (const [key] of chosen) this.#places.delete(key);
    return Promise.all(chosen.map(([, { member }]) => member.close()));
  }

  /** Never waits, so two newcomers cannot be given the same place. */
  #placeFor(visitor: Visitor, waitedMs: number): Place | null {
    const key = keyOf(visitor);
    let place = this.#places.get(key);
    if (!place) {
      const rivals = this.#rivalsOf(visitor);
      const leaving =
        rivals.find((each) => isUnusedFor(each, IN_USE_FOR_MS)) ??
        rivals.find(({ member }) => waitedMs >= SPARE_LISTENERS_FOR_MS && !member.isActing);
      if (rivals.length > 0 && !leaving) return null;
      const freed = this.#close((each) => each === leaving);
      place = { member: new Member(this.#parts, visitor, freed), usedAt: Date.now(), listeners: 0 };
    }
    this.#places.delete(key);
    this.#places.set(key, place);
    return place;
  }

  /** Those of whom one must go if the visitor is to come in. */
  #rivalsOf({ callerId }: Visitor): Place[] {
    const own = this.#placesOf(callerId);
    if (own.length >= MAX_SOCKETS_PER_CALLER) return own;
    return this.#places.size >= this.#maxSockets ? [...this.#places.values()] : [];
  }

  #placesOf(callerId: string): Place[] {
    return [...this.#places.values()].filter(({ member }) => member.visitor.callerId === callerId);
  }

  #sceneOf({ name, around, visitor }: Member): Scene {
    const others = [...around.others.values()];
    const deaf = this.#placesOf(visitor.callerId)
      .filter(({ listeners }) => listeners === 0)
      .map(({ member }) => member.around.selfId);
    return {
      name,
      room: around.room,
      exits: around.exits,
      others: others.slice(0, MAX_LISTED_OTHERS),
      mayBeAnswered: others.some(({ id }) => !deaf.includes(id)),
      unheard: around.hearing.unheard,
    };
  }
}

function isUnusedFor({ member, usedAt, listeners }: Place, ms: number): boolean {
  return !member.isActing && listeners === 0 && Date.now() - usedAt >= ms;
}
