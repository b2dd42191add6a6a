/** An agent whose every answer a test dictates, in the shapes of A2A 1.0. */
import { type Answer, type Site, startSite } from './site.ts';

export const CARD_PATH = '/.well-known/agent-card.json';

export interface Call {
  id: number;
  method: string;
  params: { id?: string; message?: { contextId?: string; parts: object[] } };
}

/** A JSON-RPC result or error, or an answer of the server in front. */
export type Outcome = { result: object } | { error: { code: number; message: string } } | Answer;

export function cardFor(url: string, protocolBinding = 'JSONRPC'): Answer {
  return { json: { name: 'Rival', supportedInterfaces: [{ url, protocolBinding, protocolVersion: '1.0' }] } };
}

export function said(...parts: object[]): { result: object } {
  return { result: { message: { messageId: 'm', role: 'ROLE_AGENT', parts } } };
}

export function task(state: string, status: object[] = [], artifact: object[] = []): object {
  const message = { messageId: 'm', role: 'ROLE_AGENT', parts: status };
  const artifacts = [{ artifactId: 'a', parts: artifact }];
  return { id: 'task-1', status: { state: `TASK_STATE_${state}`, message }, artifacts };
}

export async function startScriptedAgent(script: (call: Call) => Outcome): Promise<Site & { calls: Call[] }> {
  const site = await startSite();
  const calls: Call[] = [];
  site.routes[CARD_PATH] = () => cardFor(`${site.url}/rpc`);
  site.routes['/rpc'] = ({ body }) => {
    const call: Call = JSON.parse(body);
    calls.push(call);
    const outcome = script(call);
    const isRpc = 'result' in outcome || 'error' in outcome;
    return isRpc ? { json: { jsonrpc: '2.0', id: call.id, ...outcome } } : outcome;
  };
  return { ...site, calls };
}
