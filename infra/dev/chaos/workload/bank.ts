/** An MCP server with one tool, `pay`, that is unsafe to repeat. It records payments in the journal. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { z } from 'zod';
import { pause } from '#kit';
import type { Journal } from '../journal.ts';

/** The delay between recording a payment and answering, so that faults can fall between the two. */
const ANSWERS_AFTER_MS = 3000;

export async function startBank(
  journal: Journal,
  faultsOver: AbortSignal,
): Promise<{ url: string; stop(): void }> {
  const http = createServer((request, response) => {
    const server = new McpServer({ name: 'bank', version: '1' });
    server.registerTool('pay', { inputSchema: { invoice: z.string() } }, async ({ invoice }) => {
      journal.payments.push(invoice);
      await pause(ANSWERS_AFTER_MS, faultsOver);
      return { content: [{ type: 'text', text: 'Paid.' }] };
    });
    const transport = new StreamableHTTPServerTransport({});
    server
      .connect(transport as Transport)
      .then(() => transport.handleRequest(request, response))
      .catch(() => response.destroy());
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    stop: () => http.close().closeAllConnections(),
  };
}
