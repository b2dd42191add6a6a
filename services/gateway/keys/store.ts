/** Stores keys in a NATS bucket. A key's secret is 192 random bits, so a fast hash protects it as well as a slow one. */
import { randomBytes } from 'node:crypto';
import {
  accept,
  KEY_ID_PREFIX,
  KEYS_BUCKET,
  type KeyRequest,
  overLimit,
  type Result,
  refuse,
  type StoredKey,
} from '#contracts';
import { Bucket, type Bus, hashOf } from '#kit';
import { update } from './update.ts';

/** The form of a key's secret. Playground clients recognise a personal key by the prefix `pg_`. */
const KEY_SHAPE = /^pg_[0-9a-f]{48}$/;
/** The most keys that may exist. Revoked keys count towards `all`, because they are never deleted. */
const MAX_KEYS = { all: 10_000, selfRegistered: 1000 };

export function looksLikeKey(token: string): boolean {
  return KEY_SHAPE.test(token);
}

function idOf(hash: string): string {
  return KEY_ID_PREFIX + hash.slice(0, 16);
}

export class KeyStore {
  readonly #bucket: Bucket<StoredKey>;
  readonly #max: typeof MAX_KEYS;

  constructor(bus: Bus, max: typeof MAX_KEYS = MAX_KEYS) {
    this.#max = max;
    this.#bucket = new Bucket(bus, KEYS_BUCKET);
  }

  /** Creates a key and returns it with its secret. Repeating a `seed` returns the existing key, even if revoked. */
  async mint(
    terms: KeyRequest,
    by: 'operator' | 'stranger',
    seed: string = randomBytes(32).toString('hex'),
  ): Promise<Result<[StoredKey, string]>> {
    const secret = `pg_${hashOf(seed).slice(0, 48)}`;
    const hash = hashOf(secret);
    const keys = (await this.all()).filter((key) => key.hash !== hash);
    const { all, selfRegistered } = this.#max;
    if (keys.length >= all) return overLimit('keys', `Agora keeps at most ${all} keys.`);
    const registered = keys.filter((key) => key.self_registered && !key.revoked_at);
    if (by === 'stranger' && registered.length >= selfRegistered) {
      return overLimit(
        'registered_keys',
        `${selfRegistered} agents have registered. Ask the operator for a key.`,
      );
    }
    const key: StoredKey = {
      ...terms,
      version: 1,
      id: idOf(hash),
      hash,
      name: terms.name ?? idOf(hash),
      scopes: [...new Set(terms.scopes)],
      self_registered: by === 'stranger',
      spent_usd: 0,
      holds: [],
      created_at: new Date().toISOString(),
      revoked_at: null,
    };
    return accept([await this.#bucket.claim(key.id, key), secret]);
  }

  async byId(id: string): Promise<StoredKey | null> {
    return (await this.#bucket.get(id))?.value ?? null;
  }

  async bySecret(secret: string): Promise<StoredKey | null> {
    if (!looksLikeKey(secret)) return null;
    const hash = hashOf(secret);
    const key = await this.byId(idOf(hash));
    return key?.hash === hash ? key : null;
  }

  /** Returns all keys, newest first. */
  async all(): Promise<StoredKey[]> {
    return (await this.#bucket.values()).sort((a, b) => b.created_at.localeCompare(a.created_at));
  }

  /** Updates a key by compare-and-set. If the key changes while `decide` runs, `decide` runs again on the new value. */
  change(
    id: string,
    decide: (key: StoredKey) => Result<StoredKey> | Promise<Result<StoredKey>>,
  ): Promise<Result<StoredKey>> {
    return update(this.#bucket, id, (key) =>
      key ? decide(key) : refuse(404, `There is no key ${id}. \`agora key list\` shows them.`),
    );
  }
}
