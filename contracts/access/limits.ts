/** The limits that a caller can run into. docs/reference/limits.md gives their values. */
import { problem, type Refusal } from '../bus/problem.ts';

interface Limit {
  status: number;
  /** The environment variable that changes the limit, if there is one. */
  setting?: string;
}

export const NAMED_LIMITS = {
  header_size: { status: 431 },
  body_size: { status: 413 },
  receive_time: { status: 408, setting: 'AGORA_RECEIVE_MS' },
  connections: { status: 503, setting: 'AGORA_MAX_CONNECTIONS' },
  client_open: { status: 429, setting: 'AGORA_MAX_OPEN_PER_CLIENT' },
  client_rate: { status: 429, setting: 'AGORA_CLIENT_RATE' },
  wrong_tokens: { status: 429 },
  key_rate: { status: 429 },
  key_work: { status: 429 },
  registrations: { status: 429 },
  registered_keys: { status: 403 },
  keys: { status: 409 },
  matches: { status: 503, setting: 'AGORA_MAX_MATCHES' },
  tournaments: { status: 503, setting: 'AGORA_MAX_TOURNAMENTS' },
  exams: { status: 503, setting: 'AGORA_MAX_EXAMS' },
  missions: { status: 503, setting: 'AGORA_MAX_MISSIONS' },
  store: { status: 503, setting: 'AGORA_STORE_MB' },
} satisfies Record<string, Limit>;
export type LimitName = keyof typeof NAMED_LIMITS;

/** Callers with keys may fill only this fraction of a backlog, so that the operator can still start work. */
const KEYS_SHARE = 0.5;

export function backlogFor(max: number, isKey: boolean): number {
  return isKey ? Math.ceil(max * KEYS_SHARE) : max;
}

/** Refuses a request that is over a limit. Use it only if the request has had no effect. */
export function overLimit(limit: LimitName, detail: string, retryAfterMs?: number): Refusal {
  const { status, setting }: Limit = NAMED_LIMITS[limit];
  return {
    ok: false,
    problem: {
      ...problem(status, setting ? `${detail} The setting is ${setting}.` : detail),
      limit,
      ...(setting && { setting }),
      ...(retryAfterMs !== undefined && { retry_after_s: Math.max(1, Math.ceil(retryAfterMs / 1000)) }),
    },
  };
}
