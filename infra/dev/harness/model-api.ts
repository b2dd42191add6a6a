/** A mock of the model APIs of Anthropic, Google, GitHub and OpenAI, for tests of players. It records every call. */
import { z } from 'zod';
import type { Output } from '../../cli/demo/scripted-model-formats.ts';
import {
  type HttpRequest,
  type HttpResponse,
  type ModelServer,
  startModelServer,
} from '../../cli/demo/scripted-model-server.ts';
import { FORMATS, type TestFormat } from './model-api-formats.ts';

export const MOCK_TOKENS = { input: 120, output: 7 };

export interface ModelCall extends Omit<HttpRequest, 'signal'> {
  model: string;
  /** Every tool offered, wherever in the body the API puts them. */
  tools: unknown[];
}

export type Answer =
  /** A reply. `model` is the model that answers, if not the one that was asked for. */
  | ({ text: string } & Partial<Pick<Output, 'model' | 'reasoning' | 'isCutOff'>>)
  /** A call of the shell tool that this API's own CLI offers. */
  | { shell: string }
  /** A success with exactly this body. */
  | { raw: string }
  | { status: number; message: string; code?: string; headers?: Record<string, string> }
  | HttpResponse;

export interface ModelApi extends ModelServer {
  calls: ModelCall[];
}

/** Starts the mock. `documents` are fixed JSON answers, by path, to a CLI's other requests, such as for a token. */
export async function startModelApi(
  answer: (call: ModelCall, index: number) => Answer | Promise<Answer>,
  documents: Record<string, object> = {},
): Promise<ModelApi> {
  const calls: ModelCall[] = [];
  const respond = async (format: TestFormat, { url, headers, body }: HttpRequest): Promise<HttpResponse> => {
    const json: unknown = JSON.parse(body);
    const call = { model: modelOf(url, json), url, headers, body, tools: toolsIn(json) };
    return responseOf(format, call, await answer(call, calls.push(call) - 1));
  };
  return { ...(await startModelServer(FORMATS, respond, documents)), calls };
}

function responseOf(format: TestFormat, call: ModelCall, answer: Answer): HttpResponse {
  if (typeof answer === 'string' || 'body' in answer || 'events' in answer) return answer;
  if ('raw' in answer) return { body: answer.raw };
  if ('status' in answer)
    return { ...answer, body: format.error(answer.status, answer.message, answer.code) };
  const output: Output =
    'shell' in answer
      ? {
          model: call.model,
          text: '',
          calls: [{ id: 'call_1', ...format.shellCall(answer.shell) }],
          usage: MOCK_TOKENS,
        }
      : { ...answer, model: answer.model ?? call.model, calls: [], usage: MOCK_TOKENS };
  const isStreamed = call.url.includes(':stream') || /"stream": ?true/.test(call.body);
  return isStreamed ? { events: format.events(output) } : { body: format.whole(output) };
}

function modelOf(url: string, json: unknown): string {
  return /\/models\/([^?]+):/.exec(url)?.[1] ?? z.object({ model: z.string() }).parse(json).model;
}

/** Finds tools anywhere in a request body. Google nests them, and codex may send them as an item of the input. */
function toolsIn(json: unknown): unknown[] {
  if (typeof json !== 'object' || json === null) return [];
  return Object.entries(json).flatMap(([key, value]) =>
    key === 'tools' && Array.isArray(value)
      ? value.flatMap((tool) => tool.functionDeclarations ?? [tool])
      : toolsIn(value),
  );
}
