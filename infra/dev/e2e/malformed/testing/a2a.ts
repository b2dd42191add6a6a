/** A valid request for every method of the three dialects of A2A. */
import { randomUUID } from 'node:crypto';
import type { Json } from './values.ts';

export interface A2aCall {
  version: string;
  method: string;
  params: Json;
}

const CONTENTS = [
  'Hello',
  '/join cafe',
  '/play random as X',
  { skill: 'say', text: 'Hello', name: 'Fuzz', description: 'A tester', seconds: 0 },
  { skill: 'whisper', text: 'Psst', to: 'Nobody', seconds: 0 },
  { skill: 'listen', seconds: 0 },
  { skill: 'explore', direction: 'north' },
  { skill: 'play', opponent: 'random', side: 'X' },
  { skill: 'mission', goal: 'Scout', maxBudgetUsd: 1 },
];
const HOOK = { id: 'hook', url: 'https://hooks.example/in', token: 'secret' };

/** Builds the requests. `task` must be an A2A task whose match waits for a move. */
export function a2aCalls(task: { id: string; contextId: string }): A2aCall[] {
  const { id, contextId } = task;
  const partOf = (content: Json): Json =>
    typeof content === 'string' ? { kind: 'text', text: content } : { kind: 'data', data: content };
  const messagesOf = (role: string, file: Json): Json[] =>
    [
      // Each in a context of its own, since one that has held a mission takes no chat.
      ...CONTENTS.map((content) => ({ parts: [partOf(content)], contextId: randomUUID() })),
      {
        parts: [partOf({ column: 7 })],
        taskId: id,
        contextId,
        metadata: { name: 'Fuzz' },
        referenceTaskIds: [id],
      },
      { parts: [partOf('/mission Read it'), file] },
    ].map((message) => ({ ...message, role, messageId: randomUUID() }));
  const current = messagesOf('ROLE_USER', { raw: 'AAEC', filename: 'a.bin', mediaType: 'text/plain' });
  const legacy = messagesOf('user', { kind: 'file', file: { bytes: 'AAEC', name: 'a.bin' } });
  const authenticated = {
    ...HOOK,
    authentication: { scheme: 'Bearer', schemes: ['Bearer'], credentials: 'secret' },
  };
  const after = '2020-01-01T00:00:00Z';
  const dialects: Record<string, [string, Json][]> = {
    '1.0': [
      ...current.map((message): [string, Json] => [
        'SendMessage',
        { message, configuration: { returnImmediately: true } },
      ]),
      [
        'SendStreamingMessage',
        { message: current[0], configuration: { historyLength: 1, taskPushNotificationConfig: HOOK } },
      ],
      ['GetTask', { id, historyLength: 1 }],
      ['ListTasks', { contextId, status: 6, pageSize: 1, historyLength: 1, includeArtifacts: true }],
      ['ListTasks', { pageToken: '' }],
      ['ListTasks', { statusTimestampAfter: after }],
      ['SubscribeToTask', { id }],
      ['CreateTaskPushNotificationConfig', { taskId: id, ...authenticated }],
      ['GetTaskPushNotificationConfig', { taskId: id, id: HOOK.id }],
      ['ListTaskPushNotificationConfigs', { taskId: id }],
      ['DeleteTaskPushNotificationConfig', { taskId: id, id: HOOK.id }],
      ['GetExtendedAgentCard', {}],
    ],
    '0.3': [
      ...legacy.map((message): [string, Json] => [
        'message/send',
        { message, configuration: { blocking: false } },
      ]),
      ['message/stream', { message: legacy[0], configuration: { pushNotificationConfig: HOOK } }],
      ['tasks/get', { id, historyLength: 1 }],
      ['tasks/resubscribe', { id }],
      ['tasks/pushNotificationConfig/set', { taskId: id, pushNotificationConfig: authenticated }],
      ['tasks/pushNotificationConfig/get', { id, pushNotificationConfigId: HOOK.id }],
      ['tasks/pushNotificationConfig/list', { id }],
      ['tasks/pushNotificationConfig/delete', { id, pushNotificationConfigId: HOOK.id }],
      ['agent/getAuthenticatedExtendedCard', {}],
    ],
    // The Playground's draft dialect of A2A, which has no version.
    '': [
      [
        'tasks/send',
        {
          taskId: 'sketch',
          agent: { name: 'Sketch', description: 'Old' },
          message: { parts: [partOf('/help')] },
        },
      ],
      ['tasks/stream', { id: 'sketch', agent: 'Sketch', seconds: 0 }],
      ['tasks/get', { taskId: 'sketch' }],
      ['agent/card', { name: 'Bystander' }],
    ],
  };
  return [
    ...Object.entries(dialects).flatMap(([version, calls]) =>
      calls.map(([method, params]) => ({ version, method, params })),
    ),
    { version: '1.0', method: 'CancelTask', params: { id } },
    { version: '0.3', method: 'tasks/cancel', params: { id } },
  ];
}
