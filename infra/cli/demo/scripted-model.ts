/**
 * A model on loopback that says what a script tells it to, through Anthropic's API or OpenAI's. A script that
 * decides from the view alone, and keeps no state, goes on rightly wherever an agent resumes.
 */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { FORMATS, type Format, type Output, type ScriptedUsage } from './scripted-model-formats.ts';
import { bareName, type View, viewOf } from './scripted-model-view.ts';

export type { View } from './scripted-model-view.ts';

const BYTES_PER_TOKEN = 4;

export interface ScriptedCall {
  /** The bare name will do. */
  name: string;
  input?: unknown;
}

export interface Speech {
  text?: string;
  calls?: ScriptedCall[];
  /** If left out, a token for every four bytes. */
  usage?: ScriptedUsage;
  /** Why Anthropic's API says that it stopped, if not in the ordinary way. */
  stopReason?: string;
  /** Spoils a streamed reply just before its end: with an error event, a hang-up, or silence. */
  breaksOff?: 'error' | 'disconnect' | 'stall';
}

interface Failure {
  status: number;
  message: string;
  headers?: Record<string, string>;
}

export type Reply = Speech | Failure;
export type Script = (view: View) => Reply | Promise<Reply>;

export interface ScriptedModel {
  /** For ANTHROPIC_BASE_URL. The `base_url` of an `api` agent is this with `/v1`. */
  url: string;
  /** Every request, as it arrives. `reply` is set once the script has answered. */
  calls: (View & { reply?: Reply })[];
  stop(): Promise<void>;
}

/** The reply that calls one tool. */
export function callTool(name: string, input: unknown = {}): Speech {
  return { calls: [{ name, input }] };
}

export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const calls: ScriptedModel['calls'] = [];
  const server = createServer(async (request, response) => {
    const [path = ''] = (request.url ?? '').split('?');
    const format = FORMATS.find((candidate) => candidate.path.test(path));
    if (!format) return sendJson(response, 404, { error: { message: `Nothing is scripted at ${path}.` } });
    try {
      const call: ScriptedModel['calls'][number] = await readView(format, request, response);
      calls.push(call);
      call.reply = await script(call);
      send(response, format, call, call.reply);
    } catch (error) {
      // Not a 5xx, which would be waited out for ever.
      sendJson(response, 400, format.error(400, `The script failed: ${String(error)}`));
    }
  });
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

async function readView(format: Format, request: IncomingMessage, response: ServerResponse): Promise<View> {
  const hangUp = new AbortController();
  response.once('close', () => response.writableEnded || hangUp.abort());
  const body = await text(request);
  const http = { format: format.name, headers: request.headers, body, signal: hangUp.signal };
  return viewOf(format.read(JSON.parse(body)), http);
}

function send(response: ServerResponse, format: Format, view: View, reply: Reply): void {
  if ('status' in reply) {
    sendJson(response, reply.status, format.error(reply.status, reply.message), reply.headers);
  } else if (!view.isStreamed) {
    sendJson(response, 200, format.whole(outputOf(view, reply)));
  } else if (format.events) {
    sendEvents(response, format.events(outputOf(view, reply)), reply.breaksOff);
  } else {
    throw new Error("only Anthropic's API is streamed");
  }
}

function outputOf(view: View, { text = '', calls = [], usage, stopReason }: Speech): Output {
  return {
    model: view.model,
    stopReason,
    text,
    calls: calls.map(({ name, input = {} }) => ({
      id: `toolu_${randomUUID().replaceAll('-', '')}`,
      name: view.offeredTools.find((offered) => bareName(offered) === name) ?? name,
      input,
    })),
    usage: usage ?? {
      input: Math.ceil(view.bodyBytes / BYTES_PER_TOKEN),
      output: Math.ceil(JSON.stringify([text, calls]).length / BYTES_PER_TOKEN),
    },
  };
}

function sendEvents(response: ServerResponse, all: { type: string }[], breaksOff: Speech['breaksOff']): void {
  const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
  const events = breaksOff ? [...all.slice(0, -2), ...(breaksOff === 'error' ? [overloaded] : [])] : all;
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(body, () => {
    if (breaksOff === 'disconnect') response.destroy();
    else if (breaksOff !== 'stall') response.end();
  });
}

function sendJson(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}
