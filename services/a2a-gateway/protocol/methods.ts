/** The methods of each A2A version. Params are validated here, because the SDK would silently coerce invalid ones. */
import { A2A_ERROR_CODE } from '@a2a-js/sdk/errors';
import { z } from 'zod';
import { rpcError } from '../errors.ts';
import type { Version } from '../store/tables.ts';
import { STATE_NAMES } from '../tasks/wire-format.ts';
import type { Envelope } from './envelope.ts';
import {
  authScheme,
  base64,
  fields,
  historyLength,
  id,
  jsonObject,
  label,
  labels,
  messageOf,
  metadata,
  parseParams,
  secret,
  url,
} from './fields.ts';

const MAX_PAGE_SIZE = 100;
const STATES = ['TASK_STATE_UNSPECIFIED', ...Object.values(STATE_NAMES), 'TASK_STATE_AUTH_REQUIRED'];

const LAST_STATE = STATES.length - 1;
const stateSchema = z.union(
  [z.enum(STATES), z.int().min(0).max(LAST_STATE)],
  `must be one of ${STATES.join(', ')}`,
);

const part = fields({
  text: z.string().optional(),
  raw: base64.optional(),
  url: url.optional(),
  data: z.unknown().optional(),
  filename: label.optional(),
  mediaType: label.optional(),
  metadata,
}).refine(
  ({ text, raw, url, data }) =>
    [text, raw, url, data].filter((content) => content !== undefined).length === 1,
  'must have exactly one of text, data, raw and url',
);
const webhook = {
  id: label.optional(),
  url,
  token: secret,
  authentication: fields({ scheme: authScheme, credentials: secret }).optional(),
};
const send = fields({
  // ProtoJSON may give an enum as its number.
  message: messageOf(z.literal(['ROLE_USER', 1], 'must be ROLE_USER'), part),
  configuration: fields({
    acceptedOutputModes: labels,
    historyLength,
    returnImmediately: z.boolean().optional(),
    taskPushNotificationConfig: fields(webhook).optional(),
  }).optional(),
});

const file = fields({
  bytes: base64.optional(),
  uri: url.optional(),
  name: label.optional(),
  mimeType: label.optional(),
}).refine(({ bytes, uri }) => (bytes === undefined) !== (uri === undefined), 'must have either bytes or uri');
const legacyPart = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string(), metadata: metadata.catch(undefined) }),
  z.object({ kind: z.literal('data'), data: jsonObject, metadata: metadata.catch(undefined) }),
  z.object({ kind: z.literal('file'), file, metadata: metadata.catch(undefined) }),
]);
const legacyWebhook = fields({
  ...webhook,
  authentication: fields({
    schemes: z
      .array(authScheme)
      .min(1)
      .transform((schemes) => schemes.slice(0, 1)),
    credentials: secret,
  }).optional(),
});
const legacySend = fields({
  message: messageOf(z.literal('user', 'must be "user"'), legacyPart),
  configuration: fields({
    acceptedOutputModes: labels,
    historyLength,
    // Default to blocking. The SDK blocks with no configuration, but not with one that omits `blocking`.
    blocking: z.boolean().default(true),
    pushNotificationConfig: legacyWebhook.optional(),
  }).optional(),
});

const METHODS: Record<Version, Record<string, z.ZodType>> = {
  '1.0': {
    SendMessage: send,
    SendStreamingMessage: send,
    GetTask: fields({ id, historyLength }),
    ListTasks: fields({
      contextId: label.optional(),
      status: stateSchema.optional(),
      pageSize: z.int().min(1).max(MAX_PAGE_SIZE).optional(),
      pageToken: label.optional(),
      historyLength,
      statusTimestampAfter: z.iso.datetime({ offset: true }).optional(),
      includeArtifacts: z.boolean().optional(),
    }),
    CancelTask: fields({ id }),
    SubscribeToTask: fields({ id }),
    CreateTaskPushNotificationConfig: fields({ taskId: id, ...webhook }),
    GetTaskPushNotificationConfig: fields({ taskId: id, id }),
    ListTaskPushNotificationConfigs: fields({ taskId: id }),
    DeleteTaskPushNotificationConfig: fields({ taskId: id, id }),
    GetExtendedAgentCard: fields({}),
  },
  '0.3': {
    'message/send': legacySend,
    'message/stream': legacySend,
    'tasks/get': fields({ id, historyLength }),
    'tasks/cancel': fields({ id }),
    'tasks/resubscribe': fields({ id }),
    'tasks/pushNotificationConfig/set': fields({ taskId: id, pushNotificationConfig: legacyWebhook }),
    'tasks/pushNotificationConfig/get': fields({ id, pushNotificationConfigId: label.optional() }),
    'tasks/pushNotificationConfig/list': fields({ id }),
    'tasks/pushNotificationConfig/delete': fields({ id, pushNotificationConfigId: id }),
    'agent/getAuthenticatedExtendedCard': fields({}),
  },
};

export function checkedParams(version: Version, { jsonrpc, id, method, params }: Envelope): unknown {
  const schema = Object.hasOwn(METHODS[version], method) && METHODS[version][method];
  // A request with no `jsonrpc` and no `id` is in the draft dialect (sketch.ts), so it gets "method not found".
  if (!jsonrpc && (schema || id !== null))
    throw rpcError(A2A_ERROR_CODE.INVALID_REQUEST, 'request.jsonrpc: must be "2.0"');
  if (schema) return parseParams(schema, params);
  const other = version === '1.0' ? '0.3' : '1.0';
  const advice = Object.hasOwn(METHODS[other], method)
    ? `It belongs to A2A ${other}: send the header "A2A-Version: ${other}".`
    : `Its methods are ${Object.keys(METHODS[version]).join(', ')}.`;
  throw rpcError(A2A_ERROR_CODE.METHOD_NOT_FOUND, `A2A ${version} has no method ${method}. ${advice}`);
}
