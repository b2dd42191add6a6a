import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callTool } from '../../../../infra/cli/demo/scripted-model.ts';
import { PRICE, type SquadHarness } from './harness.ts';
import { complete, inOrder } from './scripts.ts';

const INSTRUCTIONS = 'Amounts are in cents.';
const WAITING = { timeout: 60_000 };

interface Bank {
  url: string;
  requests: number;
  calls: number;
  isDown: boolean;
}

/** An MCP server whose tools never answer their first call. */
async function startBank(): Promise<Bank> {
  const bank = { url: '', requests: 0, calls: 0, isDown: false };
  const answer = async (): Promise<{ content: { type: 'text'; text: string }[] }> =>
    ++bank.calls === 1 ? new Promise(() => {}) : { content: [{ type: 'text', text: 'Answered.' }] };
  const http = createServer(async (request, response) => {
    bank.requests++;
    if (bank.isDown) return void response.writeHead(503).end();
    const server = new McpServer({ name: 'bank', version: '1' }, { instructions: INSTRUCTIONS });
    server.registerTool('pay', {}, answer);
    server.registerTool('balance', { annotations: { readOnlyHint: true } }, answer);
    const transport = new StreamableHTTPServerTransport({});
    await server.connect(transport as Transport);
    await transport.handleRequest(request, response);
  });
  onTestFinished(() => http.close().closeAllConnections());
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(bank, { url: `http://127.0.0.1:${(http.address() as AddressInfo).port}` });
}

export function describeMcp(harness: SquadHarness): void {
  const giveDirector = (mcp: object): Promise<void> =>
    harness.configureRoles({ director: { price: PRICE, mcp } });

  test.each([
    { tool: 'pay', trouble: 'nothing else', calls: 1, told: 'may have run' },
    { tool: 'pay', trouble: 'a server that is down', calls: 1, told: 'may have run' },
    {
      tool: 'pay',
      trouble: 'a lost transcript',
      calls: 1,
      told: 'may have run (check before you repeat it): bank_pay',
    },
    { tool: 'balance', trouble: 'nothing else', calls: 2, told: 'Answered.' },
  ])(
    'after a lease is lost in a call of $tool, with $trouble, it has run $calls times',
    async ({ tool, trouble, calls, told }) => {
      const bank = await startBank();
      await giveDirector({ bank: { url: bank.url } });
      const mission = await harness.start(inOrder(callTool(`bank_${tool}`), complete('Done.')));
      await vi.waitUntil(() => bank.calls === 1, WAITING);
      bank.isDown = trouble === 'a server that is down';
      if (trouble === 'a lost transcript') await harness.loseTranscript(mission.directorId);
      await harness.takeLease(mission.directorId);

      expect(await mission.atRest()).toMatchObject({ status: 'completed' });
      expect(bank.calls).toBe(calls);
      expect(mission.calls[1]?.results[0]?.text ?? mission.calls[1]?.userText).toContain(told);
    },
  );

  test("an outside caller's mission reaches only the servers that allow it, and hears their instructions", async () => {
    const [open, own] = [await startBank(), await startBank()];
    // Skip the call that is never answered, so that a leak fails an assertion and not the timeout.
    own.calls = 1;
    await giveDirector({ open: { url: open.url, allow_outside_callers: true }, own: { url: own.url } });
    const mission = await harness.start(inOrder(callTool('own_pay'), complete('Done.')), {}, 'a-caller');

    expect(await mission.atRest()).toMatchObject({ status: 'completed' });
    expect(own.requests).toBe(0);
    expect(mission.calls[0]?.system).toContain(
      `"open" gives these instructions for its tools (open_*):\n${INSTRUCTIONS}`,
    );
  });
}
