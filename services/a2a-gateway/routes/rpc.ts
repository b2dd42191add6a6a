/** The JSON-RPC endpoints. Whatever goes wrong, the answer is a JSON-RPC error. */
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { formatSSEErrorEvent, formatSSEEvent, SSE_HEADERS } from '@a2a-js/sdk';
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { type A2AError, toJsonRpcError } from '@a2a-js/sdk/errors';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { childController, onAbort } from '#kit';
import type { Call } from '../core.ts';
import { httpStatusOf, orThrow, refusalError, toClientError } from '../errors.ts';
import { dispatch, errorOf, isStream } from '../protocol/dispatch.ts';
import {
  idOf,
  parseEnvelope,
  parseJson,
  parseVersion,
  type RequestId,
  versionNamed,
} from '../protocol/envelope.ts';
import { identify, memberOf, requestedVersion } from './callers.ts';

const DEFAULT_RETRY_AFTER_SECONDS = 1;
/** A client that takes longer to read one frame is cut off. */
const MAX_STALL_MS = 60_000;
const JSON_TYPE = /^application\/(a2a\+)?json\s*(;|$)/i;

export type Replica = Pick<Call, 'core' | 'execute' | 'signal'>;

interface Exchange {
  call: Call;
  request: FastifyRequest;
  id: RequestId;
  ended: AbortController;
}

export function addRpcRoutes(server: FastifyInstance, replica: Replica): void {
  const { core } = replica;
  const openRequests = new Map<string, number>();

  function admit(callerId: string, ended: AbortSignal): void {
    const open = openRequests.get(callerId) ?? 0;
    if (open >= core.config.AGORA_A2A_MAX_OPEN_REQUESTS) {
      const detail = `You have ${open} requests open, which is the limit. The setting is AGORA_A2A_MAX_OPEN_REQUESTS.`;
      throw refusalError({ status: 429, detail });
    }
    openRequests.set(callerId, open + 1);
    onAbort(ended, () => {
      const left = (openRequests.get(callerId) ?? 1) - 1;
      if (left > 0) openRequests.set(callerId, left);
      else openRequests.delete(callerId);
    });
  }

  async function serve(request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const ended = childController(replica.signal);
    reply.raw.once('close', () => ended.abort());
    let id: RequestId = null;
    try {
      const body = readBody(request);
      id = idOf(body);
      const caller = orThrow(await identify(core.bus, request, true));
      admit(caller.id, ended.signal);
      const envelope = parseEnvelope(body);
      const version = parseVersion(requestedVersion(request));
      const { origin } = request;
      const call = { ...replica, caller, origin, version, member: memberOf(request), signal: ended.signal };
      const answer = await dispatch(call, envelope);
      if (!isStream(answer)) return sendBody(reply, answer);
      // Read the first frame before streaming, so an early error is plain JSON. A 0.3 resubscribe must always stream.
      const first = envelope.method === 'tasks/resubscribe' ? null : await answer.next();
      return await pump({ call, request, id, ended }, reply.hijack().raw, first?.value, answer);
    } catch (error) {
      return sendBody(reply, errorBody(request, id, await toClientError(core, error)));
    } finally {
      ended.abort();
    }
  }

  server.post('/a2a', serve);
  server.post('/agents/:member/a2a', serve);
}

function readBody({ headers, body }: FastifyRequest): unknown {
  if (JSON_TYPE.test(headers['content-type'] ?? '')) return parseJson(String(body ?? ''));
  throw refusalError({ status: 415, detail: 'Send the request with "Content-Type: application/json".' });
}

/** Streams the frames. A failure is sent as an error event, because a clean end means the task paused or finished. */
async function pump(
  { call, request, id, ended }: Exchange,
  response: ServerResponse,
  first: object | undefined,
  frames: AsyncGenerator<object>,
): Promise<void> {
  response.writeHead(200, SSE_HEADERS);
  let revoked: A2AError | null = null;
  const heartbeat = setInterval(async () => {
    // The heartbeat keeps a load balancer from closing a quiet stream, which a client would mistake for the task's end.
    if (!response.writableNeedDrain && !response.writableEnded) response.write(': heartbeat\n\n');
    const caller = await identify(call.core.bus, request, false).catch(() => null);
    if (caller?.ok !== false || caller.problem.status !== 401) return;
    revoked = refusalError(caller.problem);
    ended.abort();
  }, call.core.config.AGORA_A2A_HEARTBEAT_MS);
  try {
    if (first) await sendFrame(response, first, ended.signal);
    for await (const frame of frames) await sendFrame(response, frame, ended.signal);
    response.end();
  } catch (error) {
    const failure = revoked ?? (await toClientError(call.core, error));
    response.end(formatSSEErrorEvent(errorBody(request, id, failure)));
  } finally {
    clearInterval(heartbeat);
  }
}

/** Waits for the client to read, so that a slow client buffers at most one frame. */
async function sendFrame(response: ServerResponse, frame: object, signal: AbortSignal): Promise<void> {
  if (response.write(formatSSEEvent(frame))) return;
  const timer = setTimeout(() => response.destroy(), MAX_STALL_MS);
  await once(response, 'drain', { signal }).catch(() => {});
  clearTimeout(timer);
}

export function errorBody(request: FastifyRequest, id: RequestId, error: A2AError): object {
  const isLegacy = versionNamed(requestedVersion(request)) === '0.3';
  const printed = isLegacy
    ? LegacyJsonRpcTransportHandler.mapToLegacyJSONRPCError(error)
    : toJsonRpcError(error);
  return { jsonrpc: '2.0', id, error: printed };
}

function sendBody(reply: FastifyReply, body: object): FastifyReply {
  const error = errorOf(body);
  const status = error ? httpStatusOf(error.code) : 200;
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  // A JSON-RPC error has no field for the retry delay, so read the delay from the message.
  const seconds = /Try again in (\d+) s\.$/.exec(error?.message ?? '')?.[1] ?? DEFAULT_RETRY_AFTER_SECONDS;
  if (status === 429 || status === 503) reply.header('retry-after', seconds);
  return reply.code(status).send(body);
}
