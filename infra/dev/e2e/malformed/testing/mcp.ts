import fc from 'fast-check';
import type { Request } from './requests.ts';
import type { Json } from './values.ts';

export const mcpCall = (token: string, method: string, params: Json): Request => ({
  method: 'POST',
  path: '/mcp',
  headers: { authorization: `Bearer ${token}`, accept: 'application/json, text/event-stream' },
  body: { jsonrpc: '2.0', id: 1, method, params },
});

/** A valid message of each kind. */
export function mcpMessages(token: string): fc.Arbitrary<Request> {
  const hello = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'fuzz', version: '1' },
  };
  return fc.constantFrom(
    mcpCall(token, 'initialize', hello),
    mcpCall(token, 'tools/list', { cursor: 'a' }),
    mcpCall(token, 'tools/call', { name: 'listTasks', arguments: {}, _meta: { progressToken: 1 } }),
    mcpCall(token, 'notifications/cancelled', { requestId: 1 }),
    mcpCall(token, 'ping', {}),
  );
}
