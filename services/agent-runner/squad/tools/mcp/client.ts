/** Connects the runner to an MCP server from agora.yaml, for the length of one turn. */
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { noop } from 'es-toolkit';
import { aborted, messageOf, packageVersion, within } from '#kit';
import { BASIC_VARIABLES, pickVariables } from '../../../process/environment.ts';
import { isSecretName, redactor, secretsIn } from '../../../process/secrets.ts';
import type { HeldLease } from '../../coordinator/lease.ts';
import type { LocalTools, LocalToolsSetup, McpServer } from '../local-tool.ts';
import { MAX_MESSAGE_BYTES, StdioTransport } from './stdio.ts';
import { isOfferable, mcpTool, shortened, unavailableTool } from './tools.ts';

/** How long an MCP server has to start and list its tools. It allows for `npx` fetching the server on first use. */
const START_TIMEOUT_MS = 30_000;
const GOODBYE_TIMEOUT_MS = 1000;
/** The most tools offered from one server. With a single server, the total then stays within OpenAI's limit of 128. */
const MAX_TOOLS_PER_SERVER = 100;
const MAX_LIST_PAGES = 1000;

/** Connects to an MCP server and returns its tools. If it does not start, returns one placeholder tool that says so. */
export async function openMcpServer(
  name: string,
  server: McpServer,
  setup: LocalToolsSetup,
  { bus, signal }: HeldLease,
): Promise<LocalTools> {
  const hideOwn = redactor(secretsOf(server));
  const redact = (text: string): string => hideOwn(setup.redact(text));
  const client = new Client({ name: 'agora', version: packageVersion });
  let transport: StdioTransport | StreamableHTTPClientTransport | undefined;
  const close = async (): Promise<void> => {
    if (transport instanceof StreamableHTTPClientTransport)
      await within(GOODBYE_TIMEOUT_MS, transport.terminateSession().catch(noop), undefined);
    await transport?.close();
  };
  try {
    transport = transportTo(server, setup, signal);
    const listing = client.connect(transport as Transport).then(() => listTools(client));
    const listed = await within(START_TIMEOUT_MS, Promise.race([listing, aborted(signal)]), undefined);
    if (!listed) throw new Error(`It did not answer within ${START_TIMEOUT_MS} ms.`);
    const offered = listed.filter(isOfferable).slice(0, MAX_TOOLS_PER_SERVER);
    const leftOut = listed.filter((tool) => !offered.includes(tool)).map((tool) => tool.name);
    if (leftOut.length > 0)
      bus.log.warn({ leftOut }, `The MCP server "${name}" has too many or too large tools`);
    return {
      tools: offered.map((tool) => mcpTool(name, tool, { client, redact, signal })),
      instructions: instructionsOf(name, client.getInstructions()?.trim(), leftOut, redact),
      close,
    };
  } catch (error) {
    await close();
    const stderr = transport instanceof StdioTransport ? transport.stderr : '';
    const cause = redact(`${messageOf((error as Error).cause ?? error)} ${stderr}`).trim();
    if (!signal.aborted) bus.log.warn(`The MCP server "${name}" did not start: ${cause}`);
    return { tools: [unavailableTool(name)] };
  }
}

function instructionsOf(
  name: string,
  own: string | undefined,
  leftOut: string[],
  redact: (text: string) => string,
): string {
  const parts = [
    own && `The MCP server "${name}" gives these instructions for its tools (${name}_*):\n${own}`,
    leftOut.length > 0 &&
      `The MCP server "${name}" has too many or too large tools, so you cannot call these: ${leftOut.join(', ')}.`,
  ];
  return parts.flatMap((part) => (part ? shortened(redact(part)) : [])).join('\n\n');
}

function transportTo(
  server: McpServer,
  { folder, hostEnv }: LocalToolsSetup,
  signal: AbortSignal,
): StdioTransport | StreamableHTTPClientTransport {
  if ('url' in server) {
    const requestInit = { headers: server.headers };
    return new StreamableHTTPClientTransport(new URL(server.url), { requestInit, fetch: boundedFetch });
  }
  const env = { ...pickVariables(hostEnv, BASIC_VARIABLES), ...server.env };
  return new StdioTransport({ command: server.command, cwd: folder, env, signal });
}

/** A fetch with a size limit. It follows no redirect, which would send the headers to another host. */
async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'error' });
  let bytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      bytes += chunk.length;
      if (bytes > MAX_MESSAGE_BYTES) throw new Error(`The answer is over ${MAX_MESSAGE_BYTES} bytes.`);
      controller.enqueue(chunk);
    },
  });
  return response.body ? new Response(response.body.pipeThrough(limit), response) : response;
}

async function listTools(client: Client): Promise<McpTool[]> {
  const tools: McpTool[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_LIST_PAGES; page++) {
    const listing = await client.listTools(cursor ? { cursor } : {});
    tools.push(...listing.tools);
    cursor = listing.nextCursor;
    if (!cursor) return tools;
  }
  throw new Error(`Its list of tools has more than ${MAX_LIST_PAGES} pages.`);
}

/** The secrets written in the server's own entry. The runner's redactor may not know them. */
function secretsOf(server: McpServer): string[] {
  if ('command' in server) return secretsIn(server.env);
  return [...Object.entries(server.headers), ...(URL.parse(server.url)?.searchParams ?? [])]
    .filter(([name]) => /authorization|cookie/i.test(name) || isSecretName(name.replaceAll('-', '_')))
    .map(([, value]) => value.replace(/^(Bearer|Basic|Token) /i, ''));
}
