/** An MCP server on the official SDK, which leaves a process behind. */
import { spawn } from 'node:child_process';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const straggler = spawn('sleep', ['120'], { stdio: 'ignore' });
const say = (text) => ({ content: [{ type: 'text', text }] });
let count = 0;

const server = new McpServer({ name: 'test', version: '1' });
server.registerTool('count', {}, () => say(String(++count)));
server.registerTool('repeat.text', { inputSchema: { text: z.string(), times: z.int() } }, ({ text, times }) =>
  say(text.repeat(times)),
);
server.registerTool('about', {}, () =>
  say(JSON.stringify({ env: process.env, cwd: process.cwd(), pids: [process.pid, straggler.pid] })),
);
server.registerTool('die', {}, () => process.exit(1));
console.log('A banner, which is no message');
await server.connect(new StdioServerTransport());
