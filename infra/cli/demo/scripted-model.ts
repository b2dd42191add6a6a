/**
 * A mock model that replies as a script tells it to, through Anthropic's API or OpenAI's. A script should decide
 * from the request alone and keep no state, so that it still works when an agent resumes after a crash.
 */
import { randomUUID } from 'node:crypto';
import { ANTHROPIC, type Format, OPENAI, type Output, type ScriptedUsage } from './scripted-model-formats.ts';
import {
  type HttpRequest,
  type HttpResponse,
  type ModelServer,
  startModelServer,
} from './scripted-model-server.ts';
import { bareName, type View, viewOf } from './scripted-model-view.ts';

export type { View } from './scripted-model-view.ts';

const BYTES_PER_TOKEN = 4;

export interface ScriptedCall {
  /** The tool's name, with or without the Agent SDK's prefix. */
  name: string;
  input?: unknown;
}

export interface Speech {
  text?: string;
  calls?: ScriptedCall[];
  /** The token usage to report. If left out, it is estimated at one token for every four bytes. */
  usage?: ScriptedUsage;
  /** Overrides the `stop_reason` in Anthropic's API. */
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

export interface ScriptedModel extends ModelServer {
  /** Every request, as it arrives. `reply` is set once the script has answered. */
  calls: (View & { reply?: Reply })[];
}

/** The reply that calls one tool. */
export function callTool(name: string, input: unknown = {}): Speech {
  return { calls: [{ name, input }] };
}

export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const calls: ScriptedModel['calls'] = [];
  const respond = async (format: Format, request: HttpRequest): Promise<HttpResponse> => {
    try {
      const call: ScriptedModel['calls'][number] = viewOf(format.read(JSON.parse(request.body)), request);
      calls.push(call);
      call.reply = await script(call);
      return responseOf(format, call, call.reply);
    } catch (error) {
      // Not a 5xx, which the runner would retry for ever.
      return { status: 400, body: format.error(400, `The script failed: ${String(error)}`) };
    }
  };
  return { ...(await startModelServer([ANTHROPIC, OPENAI], respond)), calls };
}

function responseOf(format: Format, view: View, reply: Reply): HttpResponse {
  if ('status' in reply) return { ...reply, body: format.error(reply.status, reply.message) };
  if (!view.isStreamed) return { body: format.whole(outputOf(view, reply)) };
  if (!format.events) throw new Error("only Anthropic's API is streamed");
  const events = format.events(outputOf(view, reply));
  if (!reply.breaksOff) return { events };
  const unfinished = events.slice(0, -2);
  return reply.breaksOff === 'error'
    ? { events: [...unfinished, format.error(529, 'Overloaded')] }
    : { events: unfinished, ending: reply.breaksOff };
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
      input: clearOfPowersOfTwo(Math.ceil(view.bodyBytes / BYTES_PER_TOKEN)),
      output: Math.ceil(JSON.stringify([text, calls]).length / BYTES_PER_TOKEN),
    },
  };
}

/** The runner takes a count near a power of two as a sign of a truncated prompt, and would make an unscripted call. */
function clearOfPowersOfTwo(tokens: number): number {
  const power = 2 ** Math.round(Math.log2(tokens));
  return Math.abs(tokens - power) < power / 128 ? Math.ceil(power + power / 128) : tokens;
}
