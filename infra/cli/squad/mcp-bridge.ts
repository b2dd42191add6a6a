/** Relays MCP messages between stdio and the gateway's /mcp, as one squad worker. Stdout carries only MCP. */
import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CancelledNotificationSchema,
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { type ApiClient, agentCreatedSchema, type NewAgent } from '#contracts';
import { messageOf } from '../../stack/errors.ts';
import { commandClient } from '../api/command-client.ts';
import { inert } from '../terminal/text.ts';

/** How often to ping the gateway to keep the worker's lease, which ends after five minutes without a call. */
const PING_EVERY_MS = 30_000;
/** After the client closes stdin, requests in progress get this long to finish. */
const FINISH_WITHIN_MS = 1500;
const PING = { jsonrpc: '2.0', id: 'keep-alive', method: 'ping' } as const;

export async function bridgeMcp(
  api: ApiClient,
  wanted: NewAgent,
  givenToken: string | undefined,
): Promise<void> {
  const worker = commandClient(api.url, givenToken || (await register(api, wanted)));
  const ping = (): Promise<unknown> => worker.mcp(PING, AbortSignal.timeout(PING_EVERY_MS));
  await ping();
  const pinging = setInterval(() => ping().catch(report), PING_EVERY_MS);

  const stdio = new StdioServerTransport();
  const underWay = new Map<RequestId, AbortController>();
  const relay = async (request: JSONRPCRequest): Promise<void> => {
    const call = new AbortController();
    underWay.set(request.id, call);
    const answer = await answerTo(worker, request, call.signal);
    underWay.delete(request.id);
    if (!call.signal.aborted) await stdio.send(answer);
  };
  stdio.onmessage = (message) => {
    if (isJSONRPCRequest(message)) return void relay(message);
    // The gateway keeps no MCP session, so a call is cancelled by aborting its HTTP request.
    const cancelled = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
    if (cancelled !== undefined) underWay.get(cancelled)?.abort();
  };
  stdio.onerror = (cause) => {
    const code = cause instanceof SyntaxError ? ErrorCode.ParseError : ErrorCode.InvalidRequest;
    void stdio.send({ jsonrpc: '2.0', error: { code, message: 'Send one JSON-RPC message on each line.' } });
  };
  await stdio.start();
  await once(process.stdin, 'end').finally(() => clearInterval(pinging));
  setTimeout(() => {
    for (const call of underWay.values()) call.abort();
  }, FINISH_WITHIN_MS).unref();
}

async function register(api: ApiClient, wanted: NewAgent): Promise<string | undefined> {
  const { agentId, missionId, agentToken } = await api.create(
    '/api/squad/agents',
    wanted,
    agentCreatedSchema,
  );
  console.error(`Joined the mission ${missionId} as the worker ${agentId}.`);
  return agentToken;
}

async function answerTo(
  worker: ApiClient,
  request: JSONRPCRequest,
  signal: AbortSignal,
): Promise<JSONRPCMessage> {
  try {
    return JSONRPCMessageSchema.parse(await worker.mcp(request, signal));
  } catch (error) {
    const message = messageOf(error);
    return { jsonrpc: '2.0', id: request.id, error: { code: ErrorCode.InternalError, message } };
  }
}

function report(error: unknown): void {
  console.error(inert(messageOf(error)));
}
