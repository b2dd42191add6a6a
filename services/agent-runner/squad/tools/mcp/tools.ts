/** Turns an MCP server's tools into tools that a squad agent's model can call. */
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  McpError,
  type Tool as McpTool,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { MAX_BRIEF_CHARS } from '#contracts';
import { messageOf, onAbort } from '#kit';
import { failure, type LocalTool, type ToolResult } from '../local-tool.ts';
import { resultText } from './result.ts';

const CALL_TIMEOUT_MS = 120_000;
/** A tool whose input schema is longer than this is not offered, because every schema is sent with every model call. */
const MAX_SCHEMA_CHARS = MAX_BRIEF_CHARS;
const REFUSALS = [
  ErrorCode.ParseError,
  ErrorCode.InvalidRequest,
  ErrorCode.MethodNotFound,
  ErrorCode.InvalidParams,
];

const argumentsSchema = z.record(z.string(), z.unknown());

interface Connection {
  client: Client;
  redact(text: string): string;
  signal: AbortSignal;
}

export function isOfferable(tool: McpTool): boolean {
  return JSON.stringify(tool.inputSchema).length <= MAX_SCHEMA_CHARS;
}

export function mcpTool(server: string, tool: McpTool, connection: Connection): LocalTool {
  const { client, redact } = connection;
  // Drop these top-level keys, for which providers reject a request. The MCP server still validates the input.
  const { $schema, oneOf, anyOf, allOf, ...inputSchema } = tool.inputSchema;
  const isRepeatable = tool.annotations?.readOnlyHint || tool.annotations?.idempotentHint;
  const subjectOf = (input: unknown): string => redact(JSON.stringify(input ?? {}));

  async function answer(input: unknown): Promise<ToolResult> {
    const parsed = argumentsSchema.safeParse(input ?? {});
    if (!parsed.success) return failure('The input must be an object.');
    if (!client.transport)
      return failure(`The MCP server "${server}" failed earlier, so the call was not sent.`);
    try {
      const result = await send(connection, tool.name, parsed.data);
      return { text: resultText(result), isError: result.isError ?? false };
    } catch (error) {
      const failed = failure(`The MCP server "${server}" failed: ${messageOf(error)}`);
      return { ...failed, mayHaveRun: !isRepeatable && !wasRejected(error) };
    }
  }

  return {
    name: `${server}_${tool.name}`,
    description: shortened(redact(tool.description || tool.title || tool.name)),
    inputSchema: { properties: {}, ...inputSchema },
    ...(!isRepeatable && { intentOf: subjectOf }),
    async run(input): Promise<ToolResult> {
      const effect = await answer(input);
      return { ...effect, text: redact(effect.text), subject: subjectOf(input) };
    },
  };
}

/** Calls an MCP tool. `client.callTool` is not used, as it discards a result that does not fit the output schema. */
function send(
  { client, signal }: Connection,
  name: string,
  input: Record<string, unknown>,
): Promise<CallToolResult> {
  // Each call has its own signal, because the client never removes its listener and would cancel finished calls.
  const call = new AbortController();
  const unlisten = onAbort(signal, () => call.abort());
  const request = { method: 'tools/call', params: { name, arguments: input } } as const;
  return client
    .request(request, CallToolResultSchema, { signal: call.signal, timeout: CALL_TIMEOUT_MS })
    .finally(unlisten);
}

/** Whether the server rejected the call without running it. After a timeout, say, the tool may have run. */
function wasRejected(error: unknown): boolean {
  return error instanceof McpError && REFUSALS.includes(error.code);
}

/** Shortens a server's descriptions and instructions, because they are sent with every model call. */
export function shortened(text: string): string {
  if (text.length <= MAX_BRIEF_CHARS) return text;
  return `${text.slice(0, MAX_BRIEF_CHARS).toWellFormed()}\n[${text.length - MAX_BRIEF_CHARS} characters left out]`;
}

export function unavailableTool(server: string): LocalTool {
  const text = `The MCP server "${server}" did not start, so its tools are missing. Do without them, and say so in your result.`;
  return {
    name: `${server}_unavailable`,
    description: `Do not call this. ${text}`,
    inputSchema: { type: 'object', properties: {} },
    run: async () => failure(text),
  };
}
