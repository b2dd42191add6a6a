/** Sends malformed HTTP requests, which `fetch` would refuse or correct. */
import { Agent, type IncomingHttpHeaders, request } from 'node:http';
import fc from 'fast-check';
import { badText, type Json, print, spoilt, spoiltBytes } from './values.ts';

export interface Request {
  method: string;
  /** The path, with a {name} placeholder for each of `params`. */
  path: string;
  params?: Record<string, Json>;
  query?: Record<string, Json>;
  headers?: Record<string, Json>;
  /** Sent as JSON, except that a Buffer is sent unchanged. */
  body?: Json;
}

export interface Answer {
  /** The HTTP status, or 0 if the connection broke. */
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

const HEADERS = [
  ...['accept', 'accept-encoding', 'authorization', 'content-encoding', 'content-type', 'cookie', 'host'],
  ...['idempotency-key', 'if-modified-since', 'if-none-match', 'last-event-id', 'origin', 'range', 'upgrade'],
  ...[
    'a2a-version',
    'agora-pass',
    'mcp-protocol-version',
    'mcp-session-id',
    'traceparent',
    'x-forwarded-for',
  ],
];
const HEADER_PREFIXES = ['', '', 'Bearer ', 'Bearer agw_', 'Bearer agd_', 'agora_session=', 'bytes='];
const CONTENT_TYPES = [
  ...[
    'text/plain',
    'application/x-www-form-urlencoded',
    'multipart/form-data',
    'application/json; charset=utf-16',
  ],
  ...['APPLICATION/JSON', 'application/json;;', 'json', ''],
];

/** Generates copies of a valid request, each with one part made invalid. */
export function spoiltRequest(valid: Request): fc.Arbitrary<Request> {
  const withHeader = (name: string, value: string): Request => ({
    ...valid,
    headers: { ...valid.headers, [name]: value },
  });
  const inside = (part: 'params' | 'query'): fc.Arbitrary<Request>[] =>
    Object.entries(valid[part] ?? {}).map(([name, value]) =>
      spoilt(value).map((other) => ({ ...valid, [part]: { ...valid[part], [name]: other } })),
    );
  const outside = fc.oneof(
    fc
      .tuple(fc.constantFrom(...HEADERS), fc.constantFrom(...HEADER_PREFIXES), badText)
      .map(([name, prefix, text]) => withHeader(name, prefix + text)),
    fc.constantFrom(...CONTENT_TYPES).map((type) => withHeader('content-type', type)),
    fc.tuple(badText, badText).map(([name, text]) => ({ ...valid, query: { ...valid.query, [name]: text } })),
  );
  const body = valid.body === undefined ? [] : [spoiltBytes(valid.body).map((body) => ({ ...valid, body }))];
  return fc.oneof(outside, ...inside('params'), ...inside('query'), ...Array(5).fill(body).flat());
}

/** Percent-encodes a value for a URL. A percent sign is left alone, so that bad escapes reach the server. */
function encoded(value: Json): string {
  const bytes = Buffer.from(typeof value === 'string' ? value : print(value)).subarray(0, 2000);
  return bytes
    .toString('latin1')
    .replace(/[^\w%.*,:-]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function targetOf({ path, params = {}, query = {} }: Request): string {
  // An object, array or null is sent twice, so that the server reads the parameter as a list.
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    Array(typeof value === 'object' ? 2 : 1).fill(`${encoded(name)}=${encoded(value)}`),
  );
  return (
    path.replace(/\{(.+?)\}/g, (_all, name) => encoded(params[name])) +
    (pairs.length > 0 ? `?${pairs.join('&')}` : '')
  );
}

function bytesOf({ body }: Request): Buffer | undefined {
  return body === undefined || Buffer.isBuffer(body) ? body : Buffer.from(print(body));
}

export function describeRequest(sent: Request): string {
  const short = (text: string): string => text.replace(/(.{1,5}?)\1{30,}/gs, '$1$1…').slice(0, 700);
  return `${sent.method} ${short(targetOf(sent))} ${short(print(sent.headers))} ${short(String(bytesOf(sent) ?? ''))}`;
}

export class Sender {
  readonly #url: URL;
  readonly #agent = new Agent({ keepAlive: true, timeout: 30_000 });
  #sent = 0;

  constructor(url: string) {
    this.#url = new URL(url);
  }

  /** A new client address for X-Forwarded-For. Each is in its own network, so that wrong tokens cause no lockout. */
  newAddress(): string {
    return `2001:db8:${(++this.#sent >> 16).toString(16)}:${(this.#sent & 0xffff).toString(16)}::1`;
  }

  /** Sends a request. A stream is read only to its first event. Returns null if `patienceMs` pass with no answer. */
  send(sent: Request, patienceMs?: number): Promise<Answer | null> {
    const body = bytesOf(sent);
    const given = {
      'x-forwarded-for': this.newAddress(),
      ...(body && { 'content-type': 'application/json', 'content-length': body.length }),
      ...sent.headers,
    };
    const headers = Object.fromEntries(
      Object.entries(given).map(([name, value]) => [
        name,
        String(value).replace(/[^\t -~\x80-\xff]/g, '\xff'),
      ]),
    );
    const { hostname, port } = this.#url;
    // An empty `servername` stops Node from deriving one from the Host header, which may be malformed.
    const options = {
      hostname,
      port,
      servername: '',
      method: sent.method,
      path: targetOf(sent),
      headers,
      agent: this.#agent,
    };
    return new Promise((resolve) => {
      const end = (answer: Answer | null): void => {
        clearTimeout(timer);
        resolve(answer);
        if (!answer || answer.headers['content-type']?.includes('event-stream')) call.destroy();
      };
      const broken = (error: Error): void => end({ status: 0, headers: {}, text: error.message });
      const timer = patienceMs === undefined ? undefined : setTimeout(() => end(null), patienceMs);
      const call = request(options, (response) => {
        const answer = { status: response.statusCode ?? 0, headers: response.headers, text: '' };
        response.setEncoding('utf8').on('error', broken);
        response.on('data', (text) => {
          answer.text += text;
          if (answer.headers['content-type']?.includes('event-stream')) end(answer);
        });
        response.on('end', () => end(answer));
      });
      call.on('error', broken).end(body);
    });
  }

  close(): void {
    this.#agent.destroy();
  }
}

const INTERNALS =
  /log has the cause|\.[jt]s:\d+:\d+|node:internal|Cannot read prop|is not a function|call stack size/;

/** The start of the text if it reveals an internal error, such as a stack trace. Otherwise null. */
export function leakIn(text: string): string | null {
  return INTERNALS.test(text) ? text.slice(0, 300) : null;
}

export function faultIn({ status, text }: Answer): string | null {
  return status === 0 || status >= 500 ? `${status} ${text.slice(0, 300)}` : leakIn(text);
}

const AT_ONCE = 4;

export async function forEachOf<Item>(items: Item[], act: (item: Item) => Promise<unknown>): Promise<void> {
  const left = items.values();
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (const item of left) await act(item);
    }),
  );
}
