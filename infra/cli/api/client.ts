/** The gateway's HTTP API, typed. Every failure is an ApiError whose message is fit to show. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import {
  AGENT_TOKEN_PREFIX,
  type Game,
  gameSchema,
  type MatchDetail,
  type MatchSummary,
  matchDetailSchema,
  matchSummarySchema,
  problemSchema,
  type Rating,
  ratingSchema,
  type StartRequest,
  startResponseSchema,
  type VoidMark,
  voidMarkSchema,
} from '#contracts';
import { CommandError, type FailureKind } from '../../stack/errors.ts';
import { inertLines } from '../terminal/text.ts';

const REQUEST_TIMEOUT_MS = 15_000;
/** For a mission's files, going either way. */
const TRANSFER_TIMEOUT_MS = 120_000;
const SMALL_BODY_CHARS = 64 * 1024;
const JSON_BODY = { 'content-type': 'application/json' };
const MAX_CREATE_TRIES = 4;
const RETRY_CREATE_AFTER_MS = 1000;

export class ApiError extends CommandError {
  /** Null when no answer came. */
  readonly status: number | null;

  constructor(status: number | null, message: string, options?: ErrorOptions & { kind?: FailureKind }) {
    super(options?.kind ?? kindOf(status), message, options);
    this.status = status;
  }

  get mayPass(): boolean {
    return this.status === null || this.status === 429 || this.status >= 500;
  }
}

function kindOf(status: number | null): FailureKind {
  if (status === 401 || status === 403) return 'denied';
  if (status === null || status === 429 || status > 500) return 'unreachable';
  return status === 500 ? 'failed' : 'usage';
}

/** For `catch`, where the caller can wait for a stack that is down. */
export function unlessPassing(error: unknown): null {
  if (error instanceof ApiError && error.mayPass) return null;
  throw error;
}

interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** As the user typed it: the gateway checks it, and its refusal names the valid choices. */
export type Query = Record<string, string | string[] | undefined>;

export class ApiClient {
  readonly url: string;
  readonly #token: string | undefined;

  constructor(url: string, token?: string) {
    this.url = url.replace(/\/+$/, '');
    this.#token = token;
  }

  async startMatch(request: StartRequest): Promise<string> {
    return (await this.create('/api/game/start', request, startResponseSchema)).game_id;
  }

  async get<Body>(path: string, schema: z.ZodType<Body>): Promise<Body> {
    return this.#read(await this.#send(path), schema);
  }

  async page<Item>(path: string, query: Query, schema: z.ZodType<Item>): Promise<Page<Item>> {
    const response = await this.#send(`${path}?${searchOf(query)}`);
    return { items: await this.#read(response, schema.array()), nextCursor: nextCursorOf(response) };
  }

  async download(path: string): Promise<Uint8Array> {
    const response = await this.#send(path, { signal: AbortSignal.timeout(TRANSFER_TIMEOUT_MS) });
    if (!response.headers.has('content-disposition')) throw this.#notAgora(response);
    return new Uint8Array(await response.arrayBuffer());
  }

  async patch<Body>(path: string, body: unknown, schema: z.ZodType<Body>): Promise<Body> {
    const init = { method: 'PATCH', headers: JSON_BODY, body: JSON.stringify(body) };
    return this.#read(await this.#send(path, init), schema);
  }

  async delete<Body>(path: string, schema: z.ZodType<Body>): Promise<Body> {
    return this.#read(await this.#send(path, { method: 'DELETE' }), schema);
  }

  /** One MCP request, and its answer. */
  async mcp(request: unknown, signal: AbortSignal): Promise<unknown> {
    const headers = { ...JSON_BODY, accept: 'application/json, text/event-stream' };
    const init = { method: 'POST', headers, body: JSON.stringify(request), signal };
    return (await this.#send('/mcp', init)).json();
  }

  async post<Body>(
    path: string,
    body: unknown,
    schema: z.ZodType<Body>,
    more: Record<string, string> = {},
  ): Promise<Body> {
    const init = { method: 'POST', headers: { ...JSON_BODY, ...more }, body: JSON.stringify(body) };
    const signal = AbortSignal.timeout(
      init.body.length > SMALL_BODY_CHARS ? TRANSFER_TIMEOUT_MS : REQUEST_TIMEOUT_MS,
    );
    return this.#read(await this.#send(path, { ...init, signal }), schema);
  }

  /** A 503 can come after the thing was stored. So this asks again under one key, where a user would start a second. */
  async create<Body>(path: string, body: unknown, schema: z.ZodType<Body>): Promise<Body> {
    const key = { 'idempotency-key': crypto.randomUUID() };
    for (let tries = 1; ; tries++) {
      try {
        return await this.post(path, body, schema, key);
      } catch (error) {
        if (!(error instanceof ApiError) || error.status !== 503 || tries === MAX_CREATE_TRIES) throw error;
        await sleep(RETRY_CREATE_AFTER_MS);
      }
    }
  }

  async game(id: string): Promise<Game> {
    return this.#read(await this.#send(`/api/game/${encodeURIComponent(id)}`), gameSchema);
  }

  async cancelMatch(id: string): Promise<Game> {
    const response = await this.#send(`/api/game/${encodeURIComponent(id)}/cancel`, { method: 'POST' });
    return this.#read(response, gameSchema);
  }

  /** A large tournament takes a while to leave the figures. */
  async setVoid({ id, kind, voided }: VoidMark): Promise<VoidMark> {
    const path = `/api/${kind === 'match' ? 'game' : 'tournaments'}/${encodeURIComponent(id)}/void`;
    const init = { method: voided ? 'POST' : 'DELETE', signal: AbortSignal.timeout(TRANSFER_TIMEOUT_MS) };
    return this.#read(await this.#send(path, init), voidMarkSchema);
  }

  /** A route's server-sent events, from their start or from behind `lastEventId`. */
  openStream(path: string, lastEventId: string | undefined, signal: AbortSignal): Promise<Response> {
    const headers = { accept: 'text/event-stream', ...(lastEventId && { 'last-event-id': lastEventId }) };
    return this.#send(path, { headers, signal });
  }

  history(query: Query): Promise<Page<MatchSummary>> {
    return this.page('/api/history', query, matchSummarySchema);
  }

  /** Long replies and reasoning, which may be megabytes, come whole only if they are asked for. */
  matchDetail(id: string, longTexts: 'all' | 'none' = 'none'): Promise<MatchDetail> {
    return this.get(`/api/history/${encodeURIComponent(id)}?long_texts=${longTexts}`, matchDetailSchema);
  }

  leaderboard(query: Query): Promise<Rating[]> {
    return this.get(`/api/leaderboard?${searchOf(query)}`, ratingSchema.array());
  }

  /** The export's bytes, as fast as they are taken. Only its start is held to a time limit. */
  async *export(query: Query): AsyncGenerator<Uint8Array> {
    const start = new AbortController();
    const limit = setTimeout(() => start.abort(), REQUEST_TIMEOUT_MS);
    const response = await this.#send(`/api/export?${searchOf(query)}`, { signal: start.signal }).finally(
      () => clearTimeout(limit),
    );
    if (!response.headers.has('content-disposition')) throw this.#notAgora(response);
    const chunks = response.body?.getReader();
    const next = async (): Promise<Uint8Array | undefined> => {
      const read = await chunks?.read().catch((cause: unknown) => {
        throw new ApiError(null, 'The export broke off, and is incomplete. Try again.', { cause });
      });
      return read?.value;
    };
    try {
      for (let chunk = await next(); chunk; chunk = await next()) yield chunk;
    } finally {
      start.abort();
    }
  }

  async #send(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = { ...init.headers, ...(this.#token && { authorization: `Bearer ${this.#token}` }) };
    const signal = init.signal ?? AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const response = await fetch(this.url + path, { ...init, headers, signal }).catch((cause: unknown) => {
      const remedy =
        'Start it with `npm start`, `agora up` or `docker compose up`, or name another with --url.';
      throw new ApiError(null, `Agora does not answer at ${this.url}. ${remedy}`, { cause });
    });
    if (response.ok) return response;
    const { detail } = await this.#read(response, problemSchema);
    const isOperator = !this.#token?.startsWith(AGENT_TOKEN_PREFIX);
    const remedy =
      response.status === 401 && isOperator
        ? " Set AGORA_TOKEN to the stack's token, or give --token-file."
        : '';
    throw new ApiError(response.status, inertLines(detail) + remedy);
  }

  async #read<Body>(response: Response, schema: z.ZodType<Body>): Promise<Body> {
    const body = schema.safeParse(await response.json().catch(() => undefined));
    if (body.success) return body.data;
    throw this.#notAgora(response, body.error);
  }

  #notAgora(response: Response, cause?: unknown): ApiError {
    const message = `The answer from ${this.url} (HTTP ${response.status}) is not Agora's. Check the address, or name another with --url.`;
    return new ApiError(response.status, message, { cause, kind: 'unreachable' });
  }
}

function searchOf(query: Query): URLSearchParams {
  return new URLSearchParams(
    Object.entries(query).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    ),
  );
}

function nextCursorOf(response: Response): string | null {
  const next = response.headers.get('link')?.match(/<([^>]+)>;\s*rel="?next/)?.[1];
  return next === undefined ? null : new URL(next, response.url).searchParams.get('cursor');
}
