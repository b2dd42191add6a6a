/** Creates a new MCP server for each request, so that any gateway can answer any of a worker's requests. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ClientRequestSchema,
  ErrorCode,
  isJSONRPCRequest,
  ListToolsRequestSchema,
  McpError,
  ToolSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { CALL_TOOL, excerpt, MAX_NOTE_CHARS, MAX_TITLE_CHARS, SQUAD_TOOLS, toolNamesFor } from '#contracts';
import { ask, BRIEF_RETRY_MS, type Bus, childController, packageVersion, retry } from '#kit';
import { HOW_TO_JOIN, type Worker } from '../access/worker.ts';
import type { Gateway } from '../gateway.ts';
import { MAX_TEXT_BODY_BYTES } from '../http/json-body.ts';
import { instructionsFor } from './mcp-instructions.ts';

const ONLY_WORKERS = `Only a worker can call these tools. ${HOW_TO_JOIN}`;
const MAY_BE_DONE = 'The call may have been carried out all the same, so look before you repeat it.';

/** The request for retrying a tool call. A retry does not wait for mail, so it needs only a short timeout. */
const REPEAT_CALL = { ...CALL_TOOL, timeoutMs: BRIEF_RETRY_MS };

const REQUESTS = new Map<string, z.ZodType>(
  ClientRequestSchema.options.map((schema) => [schema.shape.method.value, schema]),
);

const ALL_TOOLS = Object.entries(SQUAD_TOOLS).map(([name, { description, input }]) =>
  ToolSchema.parse({
    name,
    description,
    inputSchema: z.toJSONSchema(input, { target: 'draft-7', io: 'input' }),
  }),
);

/** Answers one MCP request. A null `worker` means the operator, who may list the tools but not call them. */
export async function serveMcp(
  { bus, signal }: Gateway,
  worker: Worker | null,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const wanted = childController(signal);
  const server = serverFor(bus, worker, wanted.signal);
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
    maxRequestBodySize: MAX_TEXT_BODY_BYTES,
  });
  if (response.destroyed) return wanted.abort();
  response.once('close', () => {
    wanted.abort();
    void server.close();
  });
  await server.connect(transport);
  refuseBadParams(transport);
  await transport.handleRequest(request, response);
}

/** Answers invalid params with InvalidParams. The SDK would report them as an internal error. */
function refuseBadParams(transport: StreamableHTTPServerTransport): void {
  const handleMessage = transport.onmessage;
  transport.onmessage = (message, extra) => {
    const request = isJSONRPCRequest(message) ? message : null;
    const error = request && REQUESTS.get(request.method)?.safeParse(request).error;
    if (!request || !error) return handleMessage?.(message, extra);
    const refusal = {
      code: ErrorCode.InvalidParams,
      message: excerpt(z.prettifyError(error), MAX_NOTE_CHARS),
    };
    // Sending fails only if the caller has disconnected.
    transport.send({ jsonrpc: '2.0', id: request.id, error: refusal }).catch(() => {});
  };
}

function serverFor(bus: Bus, worker: Worker | null, wanted: AbortSignal): Server {
  const offered = new Set<string>(worker ? toolNamesFor(worker.agent) : Object.keys(SQUAD_TOOLS));
  const server = new Server(
    { name: 'agora', version: packageVersion },
    { capabilities: { tools: {} }, instructions: worker ? instructionsFor(worker.agent) : ONLY_WORKERS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: ALL_TOOLS.filter(({ name }) => offered.has(name)),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: input = {} } }) => {
    if (!offered.has(name)) {
      const unknown = `You have no tool ${JSON.stringify(excerpt(name, MAX_TITLE_CHARS))}.`;
      throw new McpError(ErrorCode.InvalidParams, `${unknown} Yours are ${[...offered].join(', ')}.`);
    }
    if (!worker) return resultOf(ONLY_WORKERS, true);
    // Retry here under one call id. A retry by the worker would get a new id, and the tool would run twice.
    const call = { lease: worker.lease, callId: randomUUID(), name, input };
    const outcome = await retry(BRIEF_RETRY_MS, wanted, (isRepeat) =>
      ask(bus, isRepeat ? REPEAT_CALL : CALL_TOOL, { ...call, isRepeat }, wanted),
    );
    if (outcome.ok) return resultOf(outcome.value.text, outcome.value.isError);
    const { status, detail } = outcome.problem;
    return resultOf(status < 500 ? detail : `${detail} ${MAY_BE_DONE}`, true);
  });
  return server;
}

function resultOf(text: string, isError: boolean): CallToolResult {
  return { content: [{ type: 'text', text }], isError };
}
