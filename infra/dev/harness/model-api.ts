/** A stand-in on loopback for the model APIs of Anthropic, Google, GitHub and OpenAI. It keeps every call. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { type Completion, WHOLE_FORMATS } from './model-api-bodies.ts';
import { FORMATS, type Format, type Output } from './model-api-formats.ts';

export { MOCK_TOKENS } from './model-api-formats.ts';

export interface ModelCall {
  model: string;
  /** The path and query. */
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** Every tool offered, wherever in the body the API puts them. */
  tools: unknown[];
}

export type Answer =
  | Output
  | Completion
  /** A success with exactly this body. */
  | { raw: string }
  /** A stream of exactly these events. */
  | { events: object[] }
  /** Exactly this response. */
  | { body: object; status?: number; headers?: Record<string, string> }
  | { status: number; message: string; code?: string; headers?: Record<string, string> }
  | 'hang'
  | 'disconnect';

export interface ModelApi {
  url: string;
  calls: ModelCall[];
  stop(): Promise<void>;
}

/** `documents` are the JSON answers to whatever else a CLI asks for, such as a token, by path. */
export async function startModelApi(
  answer: (call: ModelCall, index: number) => Answer | Promise<Answer>,
  documents: Record<string, object> = {},
): Promise<ModelApi> {
  const calls: ModelCall[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const [path = ''] = (request.url ?? '').split('?');
    const format = FORMATS.find((candidate) =>
      candidate.path.test(path.replace(':generate', ':streamGenerate')),
    );
    if (!format || body === '')
      return sendJson(response, path in documents ? 200 : 404, documents[path] ?? {});
    const json: unknown = JSON.parse(body);
    const call = {
      model: modelOf(path, json),
      url: request.url ?? '',
      headers: request.headers,
      body,
      tools: toolsIn(json),
    };
    const given = await answer(call, calls.push(call) - 1);
    const whole = /"stream": ?true/.test(body)
      ? undefined
      : WHOLE_FORMATS.find((each) => each.path.test(path));
    if (whole && typeof given === 'object' && 'text' in given)
      sendJson(response, 200, whole.body(given, call.model));
    else send(response, format, given, call.model);
  });
  // As a proxy it refuses everything, at once: some clients redial for ever if it merely hangs up.
  server.on('connect', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    async stop(): Promise<void> {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function send(response: ServerResponse, format: Format, answer: Answer, model: string): void {
  if (answer === 'hang') return;
  if (answer === 'disconnect') {
    response.destroy();
  } else if ('raw' in answer) {
    response.writeHead(200, { 'content-type': 'application/json' }).end(answer.raw);
  } else if ('body' in answer) {
    sendJson(response, answer.status ?? 200, answer.body, answer.headers);
  } else if ('status' in answer) {
    sendJson(
      response,
      answer.status,
      format.error(answer.status, answer.message, answer.code),
      answer.headers,
    );
  } else {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of 'events' in answer ? answer.events : format.events(answer, model)) {
      if ('type' in event) response.write(`event: ${event.type}\n`);
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
}

function sendJson(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

function modelOf(path: string, json: unknown): string {
  return /\/models\/(.+):/.exec(path)?.[1] ?? z.object({ model: z.string() }).parse(json).model;
}

/** Google nests declarations in a list of tools, and codex may send its tools as an item of the input. */
function toolsIn(json: unknown): unknown[] {
  if (typeof json !== 'object' || json === null) return [];
  return Object.entries(json).flatMap(([key, value]) =>
    key === 'tools' && Array.isArray(value)
      ? value.flatMap((tool) => tool.functionDeclarations ?? [tool])
      : toolsIn(value),
  );
}
