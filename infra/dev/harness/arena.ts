/** The HTTP API as an outside program uses it. */
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { vi } from 'vitest';
import { type MatchDetail, matchDetailSchema, type StartRequest, startResponseSchema } from '#contracts';

export interface SeenEvent {
  id: string;
  event: string;
  data: Record<string, unknown>;
}

export class Arena {
  readonly #url: string;
  readonly #headers: Record<string, string>;

  constructor(url: string, headers: Record<string, string> = {}) {
    this.#url = url;
    this.#headers = headers;
  }

  get(path: string, headers: Record<string, string> = {}): Promise<Response> {
    return fetch(this.#url + path, { headers: { ...this.#headers, ...headers } });
  }

  post(path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Response> {
    return fetch(this.#url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...this.#headers, ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  }

  async json<Body>(path: string): Promise<Body> {
    return (await successful(this.get(path))).json() as Promise<Body>;
  }

  async start(agent_a: string, agent_b: string, rest: Partial<StartRequest> = {}): Promise<string> {
    const response = await successful(this.post('/api/game/start', { agent_a, agent_b, ...rest }));
    return startResponseSchema.parse(await response.json()).game_id;
  }

  async *events(path: string, headers: Record<string, string> = {}): AsyncGenerator<SeenEvent> {
    const { body } = await successful(this.get(path, headers));
    if (!body) return;
    for await (const { id = '', event = '', data } of body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())) {
      yield { id, event, data: JSON.parse(data) };
    }
  }

  /** Everything on a match's stream, once it has ended. */
  async watch(id: string, query = '', headers: Record<string, string> = {}): Promise<SeenEvent[]> {
    const seen: SeenEvent[] = [];
    for await (const event of this.events(`/api/game/${id}/stream${query}`, headers)) seen.push(event);
    return seen;
  }

  async detail(id: string): Promise<MatchDetail> {
    return matchDetailSchema.parse(await this.json(`/api/history/${id}`));
  }

  async result(id: string): Promise<MatchDetail> {
    await this.watch(id);
    return this.detail(id);
  }

  async graded(id: string): Promise<MatchDetail> {
    await this.watch(id);
    const ifGraded = (match: MatchDetail): MatchDetail | null => match.values && match;
    return vi.waitUntil(() => this.detail(id).then(ifGraded), { timeout: 120_000, interval: 500 });
  }

  async play(agent_a: string, agent_b: string, rest: Partial<StartRequest> = {}): Promise<MatchDetail> {
    return this.result(await this.start(agent_a, agent_b, rest));
  }
}

async function successful(pending: Promise<Response>): Promise<Response> {
  const response = await pending;
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${await response.text()}`);
  return response;
}
