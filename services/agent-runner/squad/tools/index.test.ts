import { once } from 'node:events';
import { realpathSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { TOOL_PAGE_CHARS } from '#contracts';
import { scratchFolder } from '#harness/run';
import { isRunning } from '../../process/testing/processes.ts';
import { openLocalTools } from './index.ts';
import { RUNNER_KEY, useWorkbench } from './testing/workbench.ts';
import { webFetchTool } from './web-fetch.ts';

const open = useWorkbench();
const command = [process.execPath, join(import.meta.dirname, 'testing/stdio-server.mjs')];

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test.each([
  ['is missing', {}],
  ['does not work', { bwrap: '#!/bin/sh\necho No permission >&2\nexit 1\n' }],
])('where bwrap %s there is no shell, and the log says why once', async (_, programs) => {
  const PATH = scratchFolder('path');
  for (const [name, text] of Object.entries(programs)) writeFileSync(join(PATH, name), text, { mode: 0o755 });
  const { tools, setup, held, warnings } = await open({ shell: true, hostEnv: { PATH } });
  expect([...tools, ...(await openLocalTools(setup, held)).tools]).toEqual([]);
  expect(warnings()).toEqual([expect.stringMatching(/no shell.*bubblewrap/)]);
});

test('WebFetch reaches neither a private address nor Agora', async () => {
  let visits = 0;
  const [url, own] = [
    await serve((_, response) => response.end(`${++visits}`)),
    await serve((_, response) => response.end(`${++visits}`)),
  ];
  const { call } = await open({ web: true, hostEnv: { AGORA_PUBLIC_URL: own } });
  expect(await call('WebFetch', { url })).toMatchObject({
    isError: true,
    text: expect.stringContaining('not a public'),
  });
  expect((await call('WebFetch', { url: own })).text).toContain("Agora's own");
  expect(await call('WebFetch', { link: url })).toMatchObject({
    isError: true,
    text: expect.stringContaining('url'),
  });
  expect(visits).toBe(0);
});

test('WebFetch gives a long page in parts', async () => {
  const url = await serve((_, response) =>
    response.setHeader('content-type', 'text/html').end(`<p>${'word '.repeat(3000)}<p>The end`),
  );
  const tool = webFetchTool({ allow: ['127.0.0.1'] }, new AbortController().signal);
  const { text } = await tool.run({ url });
  expect(text.length).toBeLessThan(TOOL_PAGE_CHARS);
  const offset = Number(/Go on with offset (\d+)/.exec(text)![1]);
  expect((await tool.run({ url, offset })).text).toMatch(/word\n\nThe end$/);
});

test('a stdio server gets only its own variables, runs a call once, and ends with its tree', async () => {
  const env = { COLOUR: 'yellow', SEARCH_KEY: 'the-servers-own-key' };
  const { tools, call, close, setup } = await open({ mcp: { kit: { command, env } } });
  expect(tools.map(({ name }) => name)).toEqual(['kit_count', 'kit_repeat_text', 'kit_about', 'kit_die']);
  expect(tools[1]!.inputSchema).toMatchObject({ type: 'object', required: ['text', 'times'] });

  const counts = [...(await Promise.all([call('kit_count', {}, 'a'), call('kit_count', {}, 'a')]))];
  counts.push(await call('kit_count', {}, 'a'), await call('kit_count', {}, 'b'));
  expect(counts.map(({ text }) => text)).toEqual(['1', '1', '1', '2']);

  const { text } = await call('kit_repeat_text', { text: `${RUNNER_KEY} `, times: 5000 });
  expect(text.length).toBeLessThanOrEqual(TOOL_PAGE_CHARS);
  expect(text).toMatch(/^\[secret\].*characters left out/s);
  expect(text).not.toContain('runners');
  expect(await call('kit_repeat_text', { times: 'many' })).toMatchObject({ isError: true });

  const about = JSON.parse((await call('kit_about', {})).text);
  expect(about).toMatchObject({
    cwd: realpathSync(setup.folder),
    env: { COLOUR: 'yellow', SEARCH_KEY: '[secret]' },
  });
  expect(about.env).not.toHaveProperty('MODEL_API_KEY');
  await close();
  await expect.poll(() => about.pids.filter(isRunning)).toEqual([]);
});

test('a server that does not start, or dies, is something that the agent is told', async () => {
  const { tools, call, warnings } = await open({
    mcp: {
      missing: { command: ['no-such-program'], env: {} },
      broken: { command: ['sh', '-c', 'echo No licence >&2'], env: {} },
      closed: { url: await serve((_, response) => response.writeHead(401).end()), headers: {} },
      kit: { command, env: {} },
    },
  });
  expect(tools.slice(0, 3)).toMatchObject(
    ['missing', 'broken', 'closed'].map((name) => ({
      name: `${name}_unavailable`,
      description: expect.stringContaining('did not start'),
    })),
  );
  expect(warnings().toSorted()).toEqual(
    [/"broken".*No licence/, /"closed"/, /"missing".*ENOENT/].map((it) => expect.stringMatching(it)),
  );
  expect([await call('kit_die', {}), await call('kit_count', {})]).toMatchObject([
    { isError: true, text: expect.stringMatching(/"kit" failed.*may have run/s) },
    { isError: true, text: expect.stringMatching(/"kit" failed.*was not sent\.$/) },
  ]);
});

test('a paged list of tools is read whole, and the agent hears of those that it cannot call', async () => {
  const url = await serve(async (request, response) => {
    const { server } = new McpServer({ name: 'test', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const page = Number(params?.cursor ?? 0);
      const tools = [0, 1, 2].map((n) => ({
        name: `t${3 * page + n}`,
        inputSchema: { type: 'object' as const },
      }));
      return { tools, ...(page < 33 && { nextCursor: String(page + 1) }) };
    });
    const transport = new StreamableHTTPServerTransport({});
    await server.connect(transport as Transport);
    await transport.handleRequest(request, response);
  });
  const { setup, held } = await open({});
  const { tools, instructions, close } = await openLocalTools(
    { ...setup, mcp: { many: { url, headers: {} } } },
    held,
  );
  await close();
  expect(tools).toHaveLength(100);
  expect(instructions).toEqual([expect.stringContaining('you cannot call these: t100, t101.')]);
});

test('an HTTP server gets its headers, and is not called once the lease has ended', async () => {
  const calls: unknown[] = [];
  const url = await serve(async (request, response) => {
    const server = new McpServer({ name: 'test', version: '1' });
    server.registerTool('search', {}, () => {
      calls.push(request.headers.authorization);
      return { content: [{ type: 'text', text: `Found for ${request.headers.authorization}` }] };
    });
    const transport = new StreamableHTTPServerTransport({});
    await server.connect(transport as Transport);
    await transport.handleRequest(request, response);
  });
  const { call, cancel } = await open({
    mcp: { web: { url, headers: { Authorization: 'Bearer a-search-key' } } },
  });
  expect(await call('web_search', {})).toEqual({
    text: 'Found for Bearer [secret]',
    isError: false,
    endsTurn: false,
  });
  await cancel();
  await expect(call('web_search', {})).rejects.toThrow('lease has ended');
  expect(calls).toEqual(['Bearer a-search-key']);
});
