/** The typed client of the gateway's HTTP API, for the dashboard and the `agora` command. It throws only ApiError. */
import type { z } from 'zod';
import { problemSchema } from '../bus/problem.ts';
import { type ExamAnswer, examAnswerSchema } from '../exam/answer.ts';
import {
  type ComparisonRequest,
  type ComparisonView,
  comparisonCreatedSchema,
  comparisonViewSchema,
} from '../exam/comparison.ts';
import { type ExamRequest, examCreatedSchema } from '../exam/exam.ts';
import { type ExamSummary, type ExamView, examSummarySchema, examViewSchema } from '../exam/view.ts';
import {
  type Manifest,
  type ManifestCheck,
  manifestCheckSchema,
  manifestSchema,
} from '../manifest/manifest.ts';
import {
  type MatchDetail,
  type MatchSummary,
  matchDetailSchema,
  matchSummarySchema,
} from '../match/history.ts';
import { type Game, gameSchema, type StartRequest, startResponseSchema } from '../match/http.ts';
import { type Rating, ratingSchema } from '../ratings/leaderboard.ts';
import type { Listing } from '../squad/requests.ts';
import type { ResumeRequest, SteerAction } from '../tournament/tournament.ts';
import { type Estimate, estimateSchema } from '../tournament/view.ts';
import { type VoidMark, voidMarkSchema } from '../tournament/void.ts';
import { ApiError, type ApiFailure, hasStatus } from './errors.ts';
import { nextCursorOf, type Query, queryString } from './urls.ts';

const SMALL_BODY_CHARS = 64 * 1024;
const MAX_CREATE_TRIES = 4;
const RETRY_CREATE_AFTER_MS = 1000;
const VOID_ROUTES = { match: 'game', tournament: 'tournaments', exam: 'exams' };

export interface ApiClientOptions {
  timeoutMs: number;
  /** The timeout of slow requests, such as the upload or download of a mission's files. */
  longTimeoutMs: number;
  /** Writes the message of an ApiError. */
  describe: (failure: ApiFailure) => string;
}

const DEFAULT_OPTIONS: ApiClientOptions = {
  timeoutMs: 15_000,
  longTimeoutMs: 120_000,
  describe(failure: ApiFailure): string {
    if (failure.kind === 'no_answer') return 'Agora is not answering. Check that it is running.';
    return failure.kind === 'refused' ? failure.detail : `Agora answered with status ${failure.status}.`;
  },
};

interface RequestOptions {
  method?: string;
  /** Sent as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  /** Aborts the request. If it is given, the client's own timeout does not apply. */
  signal?: AbortSignal;
  cache?: 'no-store';
}

export class ApiClient {
  readonly url: string;
  readonly #token: string | undefined;
  readonly #options: ApiClientOptions;

  /** In a browser, an empty `url` means the page's own origin. */
  constructor(url: string, token?: string, options: Partial<ApiClientOptions> = {}) {
    this.url = url.replace(/\/+$/, '');
    this.#token = token;
    this.#options = { ...DEFAULT_OPTIONS, ...options };
  }

  /** Returns a successful response, with its body unread. */
  async request(path: string, options: RequestOptions = {}): Promise<Response> {
    const body = options.body === undefined ? undefined : JSON.stringify(options.body);
    const { timeoutMs, longTimeoutMs } = this.#options;
    const response = await fetch(this.url + path, {
      ...options,
      body,
      headers: {
        ...(body && { 'content-type': 'application/json' }),
        ...(this.#token && { authorization: `Bearer ${this.#token}` }),
        ...options.headers,
      },
      signal:
        options.signal ??
        AbortSignal.timeout(body && body.length > SMALL_BODY_CHARS ? longTimeoutMs : timeoutMs),
    }).catch((cause: unknown) => {
      throw this.#error({ kind: 'no_answer' }, cause);
    });
    if (response.ok) return response;
    const { detail } = await this.#parse(response, problemSchema);
    throw this.#error({ kind: 'refused', status: response.status, detail });
  }

  get<Body>(path: string, schema: z.ZodType<Body>, signal?: AbortSignal): Promise<Body> {
    return this.#json(path, schema, { signal });
  }

  post<Body>(
    path: string,
    body: unknown,
    schema: z.ZodType<Body>,
    headers?: Record<string, string>,
    signal?: AbortSignal,
  ): Promise<Body> {
    return this.#json(path, schema, { method: 'POST', body, headers, signal });
  }

  patch<Body>(path: string, body: unknown, schema: z.ZodType<Body>): Promise<Body> {
    return this.#json(path, schema, { method: 'PATCH', body });
  }

  delete<Body>(path: string, schema: z.ZodType<Body>): Promise<Body> {
    return this.#json(path, schema, { method: 'DELETE' });
  }

  /** A POST that retries on 503. The first try may have taken effect, so all tries share one idempotency key. */
  async create<Body>(path: string, body: unknown, schema: z.ZodType<Body>): Promise<Body> {
    const key = { 'idempotency-key': crypto.randomUUID() };
    for (let tries = 1; ; tries++) {
      try {
        return await this.post(path, body, schema, key);
      } catch (error) {
        if (!hasStatus(error, 503) || tries === MAX_CREATE_TRIES) throw error;
        await new Promise((resolve) => setTimeout(resolve, RETRY_CREATE_AFTER_MS));
      }
    }
  }

  async page<Item>(path: string, query: Query, schema: z.ZodType<Item>): Promise<Listing<Item>> {
    const response = await this.request(path + queryString(query));
    const items = await this.#parse(response, schema.array());
    return { items, nextCursor: nextCursorOf(response.headers.get('link')) };
  }

  async download(path: string): Promise<Uint8Array> {
    const response = await this.#openFile(path, AbortSignal.timeout(this.#options.longTimeoutMs));
    return new Uint8Array(await response.arrayBuffer());
  }

  /** Opens a stream of server-sent events, at its start or after `lastEventId`. */
  openStream(path: string, lastEventId: string | undefined, signal: AbortSignal): Promise<Response> {
    const headers = { accept: 'text/event-stream', ...(lastEventId && { 'last-event-id': lastEventId }) };
    // Without `no-store`, a browser holds a request back while another tab is reading the same URL.
    return this.request(path, { headers, signal, cache: 'no-store' });
  }

  /** Sends one MCP request, and returns its answer. */
  async mcp(body: unknown, signal: AbortSignal): Promise<unknown> {
    const headers = { accept: 'application/json, text/event-stream' };
    return (await this.request('/mcp', { method: 'POST', body, headers, signal })).json();
  }

  async startMatch(request: StartRequest): Promise<string> {
    return (await this.create('/api/game/start', request, startResponseSchema)).game_id;
  }

  game(id: string): Promise<Game> {
    return this.get(`/api/game/${encodeURIComponent(id)}`, gameSchema);
  }

  cancelMatch(id: string): Promise<Game> {
    return this.post(`/api/game/${encodeURIComponent(id)}/cancel`, undefined, gameSchema);
  }

  /** Voids or restores a match, tournament or exam. The timeout is long, as re-rating a tournament takes a while. */
  setVoid({ id, kind, voided }: VoidMark, timeoutMs = this.#options.longTimeoutMs): Promise<VoidMark> {
    const path = `/api/${VOID_ROUTES[kind]}/${encodeURIComponent(id)}/void`;
    const signal = AbortSignal.timeout(timeoutMs);
    return this.#json(path, voidMarkSchema, { method: voided ? 'POST' : 'DELETE', signal });
  }

  /** The manifest of a tournament or an exam. A comparison has that of the tournament or exam that it is. */
  manifest(of: 'tournament' | 'exam', id: string): Promise<Manifest> {
    return this.get(`/api/${of}s/${encodeURIComponent(id)}/manifest`, manifestSchema);
  }

  checkManifest(manifest: Manifest): Promise<ManifestCheck> {
    return this.post('/api/manifests/check', manifest, manifestCheckSchema);
  }

  history(query: Query): Promise<Listing<MatchSummary>> {
    return this.page('/api/history', query, matchSummarySchema);
  }

  /** Reads one match, with long replies abridged. `longTexts` names those to send whole: `all`, `none` or an attempt's id. */
  matchDetail(id: string, longTexts = 'none'): Promise<MatchDetail> {
    return this.get(`/api/history/${encodeURIComponent(id)}?long_texts=${longTexts}`, matchDetailSchema);
  }

  leaderboard(query: Query): Promise<Rating[]> {
    return this.get(`/api/leaderboard${queryString(query)}`, ratingSchema.array());
  }

  async startExam(request: ExamRequest): Promise<string> {
    return (await this.create('/api/exams', request, examCreatedSchema)).exam_id;
  }

  estimateExam(request: ExamRequest): Promise<Estimate> {
    return this.post('/api/exams/estimate', request, estimateSchema);
  }

  exam(id: string): Promise<ExamView> {
    return this.get(`/api/exams/${encodeURIComponent(id)}`, examViewSchema);
  }

  exams(query: Query = {}): Promise<Listing<ExamSummary>> {
    return this.page('/api/exams', query, examSummarySchema);
  }

  /** One page of an exam's answers, with long replies abridged. */
  examAnswers(id: string, query: Query = {}): Promise<Listing<ExamAnswer>> {
    return this.page(`/api/exams/${encodeURIComponent(id)}/answers`, query, examAnswerSchema);
  }

  /** One answer, with its whole reply and reasoning. */
  examAnswer({
    exam_id,
    agent,
    number,
  }: Pick<ExamAnswer, 'exam_id' | 'agent' | 'number'>): Promise<ExamAnswer> {
    const path = [exam_id, 'answers', agent, number].map(encodeURIComponent).join('/');
    return this.get(`/api/exams/${path}`, examAnswerSchema);
  }

  steerExam(id: string, action: SteerAction, limits?: ResumeRequest): Promise<ExamView> {
    return this.post(`/api/exams/${encodeURIComponent(id)}/${action}`, limits, examViewSchema);
  }

  async startComparison(request: ComparisonRequest): Promise<string> {
    return (await this.create('/api/comparisons', request, comparisonCreatedSchema)).comparison_id;
  }

  /** The most that a comparison takes, which is what it takes if it does not stop early. */
  estimateComparison(request: ComparisonRequest): Promise<Estimate> {
    return this.post('/api/comparisons/estimate', request, estimateSchema);
  }

  comparison(id: string): Promise<ComparisonView> {
    return this.get(`/api/comparisons/${encodeURIComponent(id)}`, comparisonViewSchema);
  }

  comparisons(query: Query = {}): Promise<Listing<ComparisonView>> {
    return this.page('/api/comparisons', query, comparisonViewSchema);
  }

  steerComparison(id: string, action: SteerAction, limits?: ResumeRequest): Promise<ComparisonView> {
    return this.post(`/api/comparisons/${encodeURIComponent(id)}/${action}`, limits, comparisonViewSchema);
  }

  /** Streams an export or a report at the caller's pace. The timeout covers only the wait for the response's headers. */
  async *export(query: Query, path = '/api/export'): AsyncGenerator<Uint8Array> {
    const download = new AbortController();
    const timer = setTimeout(() => download.abort(), this.#options.timeoutMs);
    const response = await this.#openFile(path + queryString(query), download.signal).finally(() =>
      clearTimeout(timer),
    );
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
      download.abort();
    }
  }

  async #json<Body>(path: string, schema: z.ZodType<Body>, options: RequestOptions): Promise<Body> {
    return this.#parse(await this.request(path, options), schema);
  }

  async #openFile(path: string, signal: AbortSignal): Promise<Response> {
    const response = await this.request(path, { signal });
    if (response.headers.has('content-disposition')) return response;
    throw this.#error({ kind: 'unexpected_answer', status: response.status });
  }

  async #parse<Body>(response: Response, schema: z.ZodType<Body>): Promise<Body> {
    const body = schema.safeParse(await response.json().catch(() => undefined));
    if (body.success) return body.data;
    throw this.#error({ kind: 'unexpected_answer', status: response.status }, body.error);
  }

  #error(failure: ApiFailure, cause?: unknown): ApiError {
    const status = failure.kind === 'no_answer' ? null : failure.status;
    return new ApiError(status, this.#options.describe(failure), { cause, kind: failure.kind });
  }
}
