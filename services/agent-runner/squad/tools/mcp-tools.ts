/** An MCP server's tools, as a model is offered them. */
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { CallToolResult, ContentBlock, Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { MAX_BRIEF_CHARS, MAX_NOTE_CHARS } from '#contracts';
import { messageOf, onAbort } from '#kit';
import { type Effect, failure, type LocalTool } from './local-tool.ts';

const CALL_TIMEOUT_MS = 120_000;
/** A schema goes into every model call. */
const MAX_SCHEMA_CHARS = MAX_BRIEF_CHARS;

const argumentsSchema = z.record(z.string(), z.unknown());

interface Connection {
  client: Client;
  redact(text: string): string;
  signal: AbortSignal;
}

export function isOfferable(tool: McpTool): boolean {
  return JSON.stringify(tool.inputSchema).length <= MAX_SCHEMA_CHARS;
}

export function mcpTool(server: string, tool: McpTool, { client, redact, signal }: Connection): LocalTool {
  // Providers refuse these at the top of a schema, and with them the whole request. The server still checks.
  const { $schema, oneOf, anyOf, allOf, ...inputSchema } = tool.inputSchema;
  return {
    name: `${server}_${tool.name}`,
    description: redact(tool.description || tool.title || tool.name).slice(0, MAX_NOTE_CHARS),
    inputSchema: { properties: {}, ...inputSchema },
    async run(input): Promise<Effect> {
      const parsed = argumentsSchema.safeParse(input ?? {});
      if (!parsed.success) return failure('The input must be an object.');
      // The client never takes its listener off a signal, and would cancel a finished call with the turn.
      const call = new AbortController();
      const withdraw = onAbort(signal, () => call.abort());
      const effect = await client
        .callTool({ name: tool.name, arguments: parsed.data }, undefined, {
          signal: call.signal,
          timeout: CALL_TIMEOUT_MS,
        })
        .then(
          (result) => effectOf(result as CallToolResult),
          (error: unknown) => failure(`The MCP server "${server}" failed: ${messageOf(error)}`),
        )
        .finally(withdraw);
      return { ...effect, text: redact(effect.text), subject: redact(JSON.stringify(parsed.data)) };
    },
  };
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

function effectOf({ content, structuredContent, isError = false }: CallToolResult): Effect {
  const text = content.map(textOf).join('\n') || JSON.stringify(structuredContent ?? {});
  return { text, isError };
}

function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `${block.name} [${block.uri}]`;
  if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
  return `[Left out, since it is not text: ${block.type}]`;
}
