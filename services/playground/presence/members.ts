/** The members, stored by name in a NATS bucket and mirrored in memory for reading. Writes use compare-and-set. */
import { FORMER_OWNERS_BUCKET, type FormerOwner, MEMBERS_BUCKET, type Member, type Visit } from '#contracts';
import { Bucket, type Bus, KeyedQueue } from '#kit';
import { type Answer, deny } from '../answer.ts';
import { nameKey } from '../names.ts';

const MAX_TRIES = 8;
/** How long the deletion marker of a freed name is kept, so that every replica sees it. */
const KEEP_MARKER_MS = 60_000;

export type OnlineMember = Member & { visit: Visit };
type Mirror = Map<string, { value: Member | null; revision: number; seenAtMs: number }>;

export function isOnline(member: Member | null): member is OnlineMember {
  return Boolean(member?.visit);
}

export class Members {
  isLoaded = false;
  readonly #bucket: Bucket<Member>;
  readonly #formerHolders: Bucket<FormerOwner>;
  readonly #queue = new KeyedQueue();
  #mirror: Mirror = new Map();
  /** The new mirror that is being loaded after a reconnection. Reads use the old one until this is complete. */
  #loading: Mirror | null = null;
  #online: Map<string, OnlineMember> | null = null;

  constructor(bus: Bus) {
    this.#bucket = new Bucket(bus, MEMBERS_BUCKET);
    this.#formerHolders = new Bucket(bus, FORMER_OWNERS_BUCKET);
  }

  run(signal: AbortSignal): Promise<void> {
    return this.#bucket.watch(signal, {
      onLoading: () => {
        this.#loading = new Map();
      },
      onEntry: (key, { value, revision }) => this.#note(key, value, revision),
      onLoaded: () => {
        this.#mirror = this.#loading ?? this.#mirror;
        [this.#loading, this.#online, this.isLoaded] = [null, null, true];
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

  /** Reads from the bucket, since the mirror may be a moment behind. */
  async read(name: string): Promise<Member | null> {
    const key = nameKey(name);
    const { value, revision } = await this.#bucket.read(key);
    if (revision > 0) this.#note(key, value, revision);
    return value;
  }

  /** Stores the member that `decide` returns, unless it is unchanged. `decide` is called again after a write conflict. */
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
      if (value && value.callerId !== member.callerId) await this.#recordFormerOwner(key, value);
      const stored = await this.#bucket.replace(key, member, revision);
      if (stored === null) continue;
      this.#note(key, member, stored);
      return { ok: true, value: member };
    }
    return deny('UNAVAILABLE', 'Too many commands are changing this member at once. Try again.');
  }

  /** Runs work with the same `topic` one at a time, so that a limit's check sees the previous write. */
  serially<Value>(topic: string, work: () => Promise<Value>): Promise<Value> {
    return this.#queue.take(topic, work);
  }

  /** Frees a member's name for others, unless the member is online or has been active since this copy was read. */
  async free({ name, usedAt }: Member): Promise<void> {
    const key = nameKey(name);
    const { value, revision } = await this.#bucket.read(key);
    if (value?.usedAt === usedAt && !value.visit) {
      await this.#recordFormerOwner(key, value);
      await this.#bucket.deleteAt(key, revision);
    }
    await this.read(name);
  }

  /** Whether the caller had a member while this name had another owner, and so may mean that owner by the name. */
  async mayMeanFormerOwner(callerId: string, member: Member): Promise<boolean> {
    const former = (await this.#formerHolders.get(nameKey(member.name)))?.value;
    if (!former || former.callerId === member.callerId || callerId === member.callerId) return false;
    return this.all().some((each) => each.callerId === callerId && each.createdAt <= former.lostAt);
  }

  /** Forgets the names that have expired, and clears the markers of those that were freed. */
  async tidy(nowMs: number): Promise<void> {
    const expired = new Date(nowMs - MEMBERS_BUCKET.ttlMs).toISOString();
    for (const [key, entry] of this.#mirror) {
      if (entry.value ? entry.value.usedAt > expired : entry.seenAtMs > nowMs - KEEP_MARKER_MS) continue;
      // The mirror also shows an unreadable entry as deleted. Reading such an entry throws, so it is not purged.
      const stored = entry.value ? null : await this.#bucket.read(key).catch(() => null);
      if (stored && !stored.value) await this.#bucket.purge(key, entry.revision);
      if (this.#mirror.get(key) === entry) this.#mirror.delete(key);
      this.#online = null;
    }
  }

  /**
   * Records a name's former owner. Call it before the name is freed, so that no whisper reaches the next owner by
   * mistake.
   */
  #recordFormerOwner(key: string, { callerId }: Member): Promise<void> {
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
