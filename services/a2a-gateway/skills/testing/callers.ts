/** One interface over the official 1.0 and 0.3 clients, and helpers that read a task in either version's JSON. */
import { randomUUID } from 'node:crypto';
import { SendMessageRequest, Task } from '@a2a-js/sdk';
import { onTestFinished } from 'vitest';
import { type Harness, type Json, messageOf, type Replica } from '../../testing/harness.ts';

export const VERSIONS = ['1.0', '0.3'] as const;

export type Send = (content: string | object, fields?: object) => Promise<Json>;

export async function officialClient(
  harness: Harness,
  version: string,
  key: string,
  path = '/',
): Promise<Send> {
  if (version === '1.0') {
    const client = await harness.client(key, path);
    return async (content, fields) => {
      const request = SendMessageRequest.fromJSON({ message: messageOf(content, fields) });
      return Task.toJSON((await client.sendMessage(request)) as Task);
    };
  }
  const client = await harness.oldClient(key, path);
  return (content, fields) => {
    const part: Json =
      typeof content === 'string' ? { kind: 'text', text: content } : { kind: 'data', data: content };
    return client.sendMessage({
      message: { kind: 'message', messageId: randomUUID(), role: 'user', parts: [part], ...fields },
    });
  };
}

export async function replicaForTest(harness: Harness, env: Record<string, string> = {}): Promise<Replica> {
  const replica = await harness.addReplica(env);
  onTestFinished(() => replica.stop());
  return replica;
}

/** The state of a task or of a status update, spelt as in 0.3. */
export function stateOf({ status }: Json): string {
  return status.state.replace('TASK_STATE_', '').toLowerCase().replace('_', '-');
}

export function textOf({ status }: Json): string {
  return status.message?.parts.find((part: Json) => 'text' in part)?.text ?? '';
}

export function dataOf({ status }: Json): Json {
  return status.message?.parts.find((part: Json) => 'data' in part)?.data;
}
