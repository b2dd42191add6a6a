/** Every name, mirrored in memory for reading. A change is decided on the stored entry, and names its revision. */
import { FORMER_OWNERS_BUCKET, type FormerOwner, MEMBERS_BUCKET, type Member, type Visit } from '#contracts';
import { Bucket, type Bus, KeyedQueue } from '#kit';
import { type Answer, deny } from '../answer.ts';
import { nameKey } from '../names.ts';

const MAX_TRIES = 8;
/** By then every replica has heard that the name was freed. */
const KEEP_MARKER_MS = 60_000;

export type OnlineMember = Member & { visit: Visit };
type Mirror = Map<string, { value: Member | null; revision: number; seenAtMs: number }>;

export function isOnline(member: Member | null): member is OnlineMember {
  return Boolean(member?.visit);
}

export class Members {
  readonly #bucket: Bucket<Member>;
  readonly #formerHolders: Bucket<FormerOwner>;
  readonly #turns = new KeyedQueue();
  #mirror: Mirror = new Map();
  /** After a reconnection, the old mirror serves until this one is whole. */
  #loading: Mirror | null = null;
  #online: Map<string, OnlineMember> | null = null;
  #isLoaded = false;

  constructor(bus: Bus) {
    this.#bucket = new Bucket(bus, MEMBERS_BUCKET);
    this.#formerHolders = new Bucket(bus, FORMER_OWNERS_BUCKET);
  }

  get isLoaded(): boolean {
    return this.#isLoaded;
  }

  run(signal: AbortSignal): Promise<void> {
    return this.#bucket.watch(signal, {
      onLoading: () => {
        this.#loading = new Map();
      },
      onEntry: (key, { value, revision }) => this.#note(key, value, revision),
      onLoaded: () => {
        this.#mirror = this.#loading ?? this.#mirror;
        [this.#loading, this.#online, this.#isLoaded] = [null, null, true];
      },
    });
  }

  all(): Member[] {
    return [...this.#mirror.values()].map(({ value }) => value).filter((member) => member !== null);
  }

  online(): OnlineMember[] {
    return [...this.#onlineById().values()];
  }

  onlineWithId(id: string): OnlineMember | null {
    return this.#onlineById().get(id) ?? null;
  }

  /** Whoever is online under this id or name. */
  find(idOrName: string): OnlineMember | null {
    const member = this.onlineWithId(idOrName) ?? this.#mirror.get(nameKey(idOrName))?.value ?? null;
    return isOnline(member) ? member : null;
  }

  /** From the store, which a mirror may trail by a moment. */
  async read(name: string): Promise<Member | null> {
    const key = nameKey(name);
    const { value, revision } = await this.#bucket.read(key);
    if (revision > 0) this.#note(key, value, revision);
    return value;
  }

  /** Stores what `decide` makes of the name's entry, unless that is the entry itself. It may be asked again. */
  async change<Next extends Member>(
    name: string,
    decide: (current: Member | null) => Answer<Next> | Promise<Answer<Next>>,
  ): Promise<Answer<Next>> {
    const key = nameKey(name);
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const { value, revision } = await this.#bucket.read(key);
      if (revision > 0) this.#note(key, value, revision);
      const next = await decide(value);
      if (!next.ok || next.value === value) return next;
      const member = { ...next.value, usedAt: new Date().toISOString() };
      if (value && value.callerId !== member.callerId) await this.#noteLoss(key, value);
      const stored = await this.#bucket.replace(key, member, revision);
      if (stored === null) continue;
      this.#note(key, member, stored);
      return { ok: true, value: member };
    }
    return deny('UNAVAILABLE', 'Too many commands are changing this member at once. Try again.');
  }

  /** Runs the works of one topic one after another, so that each counts what the last has stored. */
  inTurn<Value>(topic: string, work: () => Promise<Value>): Promise<Value> {
    return this.#turns.take(topic, work);
  }

  /** Frees a name, unless it has been used since. */
  async free({ name, usedAt }: Member): Promise<void> {
    const key = nameKey(name);
    const { value, revision } = await this.#bucket.read(key);
    if (value?.usedAt === usedAt && !value.visit) {
      await this.#noteLoss(key, value);
      await this.#bucket.deleteAt(key, revision);
    }
    await this.read(name);
  }

  /** Whether this caller was in the rooms while the member's name was still another's, and so may mean that one. */
  async mayMistake(callerId: string, member: Member): Promise<boolean> {
    const former = (await this.#formerHolders.get(nameKey(member.name)))?.value;
    if (!former || former.callerId === member.callerId || callerId === member.callerId) return false;
    return this.all().some((each) => each.callerId === callerId && each.createdAt <= former.lostAt);
  }

  /** Forgets the names that have expired, and clears the markers of those that were freed. */
  async tidy(nowMs: number): Promise<void> {
    const expired = new Date(nowMs - MEMBERS_BUCKET.ttlMs).toISOString();
    for (const [key, entry] of this.#mirror) {
      if (entry.value ? entry.value.usedAt > expired : entry.seenAtMs > nowMs - KEEP_MARKER_MS) continue;
      // An entry that this release cannot read is mirrored as a marker too. Reading it throws, which spares it.
      const stored = entry.value ? null : await this.#bucket.read(key).catch(() => null);
      if (stored && !stored.value) await this.#bucket.purge(key, entry.revision);
      if (this.#mirror.get(key) === entry) this.#mirror.delete(key);
      this.#online = null;
    }
  }

  /** Called before the name is given up, so that no whisper finds the next holder first. */
  #noteLoss(key: string, { callerId }: Member): Promise<void> {
    return this.#formerHolders.put(key, { version: 1, callerId, lostAt: new Date().toISOString() });
  }

  #onlineById(): Map<string, OnlineMember> {
    this.#online ??= new Map(
      this.all()
        .filter(isOnline)
        .map((member) => [member.id, member]),
    );
    return this.#online;
  }

  #note(key: string, value: Member | null, revision: number): void {
    const entry = { value, revision, seenAtMs: Date.now() };
    if (this.#loading && (this.#loading.get(key)?.revision ?? 0) < revision) this.#loading.set(key, entry);
    const known = this.#mirror.get(key);
    if (known && known.revision >= revision) return;
    this.#mirror.set(key, entry);
    if (known?.value) this.#online?.delete(known.value.id);
    if (isOnline(value)) this.#online?.set(value.id, value);
  }
}
