/** The gateway's HTTP API, typed. Every failure is an ApiError whose message is fit to show. */
import type { z } from 'zod';
import {
  type Game,
  gameSchema,
  type MatchDetail,
  type MatchSummary,
  matchDetailSchema,
  matchSummarySchema,
  problemSchema,
  type StartRequest,
  startResponseSchema,
} from '#contracts';

const REQUEST_TIMEOUT_MS = 15_000;

export class ApiError extends Error {
  /** Null when no answer came. */
  readonly status: number | null;

  constructor(status: number | null, message: string, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }

  get mayPass(): boolean {
    return this.status === null || this.status === 429 || this.status >= 500;
  }
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** As the user typed it: the gateway checks it, and its refusal names the valid choices. */
export type Query = Record<string, string | undefined>;

export class ApiClient {
  readonly url: string;
  readonly #token: string | undefined;

  constructor(url: string, token?: string) {
    this.url = url.replace(/\/+$/, '');
    this.#token = token;
  }

  async startMatch(request: StartRequest): Promise<string> {
    return (await this.post('/api/game/start', request, startResponseSchema)).game_id;
  }

  async get<Body>(path: string, schema: z.ZodType<Body>): Promise<Body> {
    return this.#read(await this.#send(path), schema);
  }

  async post<Body>(path: string, body: unknown, schema: z.ZodType<Body>): Promise<Body> {
    const headers = { 'content-type': 'application/json' };
    return this.#read(
      await this.#send(path, { method: 'POST', headers, body: JSON.stringify(body) }),
      schema,
    );
  }

  async game(id: string): Promise<Game> {
    return this.#read(await this.#send(`/api/game/${encodeURIComponent(id)}`), gameSchema);
  }

  async cancelMatch(id: string): Promise<Game> {
    const response = await this.#send(`/api/game/${encodeURIComponent(id)}/cancel`, { method: 'POST' });
    return this.#read(response, gameSchema);
  }

  /** The match's server-sent events, from its start or from behind `lastEventId`. */
  openMatchStream(id: string, lastEventId: string | undefined, signal: AbortSignal): Promise<Response> {
    const headers = { accept: 'text/event-stream', ...(lastEventId && { 'last-event-id': lastEventId }) };
    return this.#send(`/api/game/${encodeURIComponent(id)}/stream`, { headers, signal });
  }

  async history(query: Query): Promise<Page<MatchSummary>> {
    const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
    const response = await this.#send(`/api/history?${new URLSearchParams(given)}`);
    return {
      items: await this.#read(response, matchSummarySchema.array()),
      nextCursor: nextCursorOf(response),
    };
  }

  async matchDetail(id: string): Promise<MatchDetail> {
    return this.#read(await this.#send(`/api/history/${encodeURIComponent(id)}`), matchDetailSchema);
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
    const remedy = response.status === 401 ? " Set AGORA_TOKEN to the stack's token." : '';
    throw new ApiError(response.status, detail + remedy);
  }

  async #read<Body>(response: Response, schema: z.ZodType<Body>): Promise<Body> {
    const body = schema.safeParse(await response.json().catch(() => undefined));
    if (body.success) return body.data;
    const message = `The answer from ${this.url} (HTTP ${response.status}) is not Agora's. Check the address, or name another with --url.`;
    throw new ApiError(response.status, message, { cause: body.error });
  }
}

function nextCursorOf(response: Response): string | null {
  const next = response.headers.get('link')?.match(/<([^>]+)>;\s*rel="?next/)?.[1];
  return next === undefined ? null : new URL(next, response.url).searchParams.get('cursor');
}
