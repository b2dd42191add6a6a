import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { ToolOutcome } from '#contracts';
import { packageVersion } from '#kit';
import type { Tool } from '../driver/driver.ts';

export const SERVER_NAME = 'squad';
export const TOOL_PREFIX = `mcp__${SERVER_NAME}__`;

/** The tools that a model knows from Claude Code, and so may call without TOOL_PREFIX. */
const FAMILIAR_NAMES = ['Read', 'Write', 'Edit', 'Glob', 'Grep', 'Bash', 'WebFetch'];
/**
 * The result size declared to the SDK, which would move a longer result to a file that the model cannot read. No tool's
 * result is this long.
 */
const MAX_RESULT_CHARS = 500_000;

const callMetaSchema = z.object({ 'claudecode/toolUseId': z.string() });

export function aliasesFor(tools: readonly Tool[]): Record<string, string> {
  const familiar = tools.filter(({ name }) => FAMILIAR_NAMES.includes(name));
  return Object.fromEntries(familiar.map(({ name }) => [name, TOOL_PREFIX + name]));
}

export function toolCalled(tools: readonly Tool[], calledAs: string): Tool | undefined {
  const name = aliasesFor(tools)[calledAs] ?? calledAs;
  return tools.find((tool) => TOOL_PREFIX + tool.name === name);
}

/**
 * An in-process MCP server that gives the SDK the turn's tools. The SDK's `createSdkMcpServer` is not used, because it
 * needs zod schemas and rejects bad input with its own messages.
 */
export function toolServer(
  tools: readonly Tool[],
  call: (tool: Tool, callId: string, input: unknown) => Promise<ToolOutcome>,
): McpServer {
  const mcp = new McpServer({ name: SERVER_NAME, version: packageVersion }, { capabilities: { tools: {} } });
  mcp.server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema: { ...inputSchema, type: 'object' as const },
      _meta: { 'anthropic/alwaysLoad': true, 'anthropic/maxResultSizeChars': MAX_RESULT_CHARS },
    })),
  }));
  mcp.server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new Error(`There is no tool "${params.name}".`);
    const callId = callMetaSchema.parse(params._meta)['claudecode/toolUseId'];
    const { text, isError, endsTurn } = await call(tool, callId, params.arguments ?? {});
    return { content: [{ type: 'text', text }], isError, _meta: endsTurn ? { 'claude/endTurn': true } : {} };
  });
  return mcp;
}
