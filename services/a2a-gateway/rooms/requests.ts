/** The NATS requests that a task sends to the replica that owns its caller's sockets, which may be the same replica. */
import { z } from 'zod';
import {
  chatMessageSchema,
  exitSchema,
  memberViewSchema,
  type RequestSpec,
  request,
  roomViewSchema,
} from '#contracts';

/** The longest that one poll for chat messages waits. Short, so that a task soon notices if the owning replica has died. */
export const MAX_POLL_MS = 2000;
const ACTION_TIMEOUT_MS = 30_000;
const PING_WITHIN_MS = 3000;

const contextSchema = z.object({ callerId: z.string(), digest: z.string() });
export type ContextRef = z.infer<typeof contextSchema>;

const identitySchema = contextSchema.extend({
  name: z.string().nullable().describe('Like the description, used only if the context has none stored yet.'),
  description: z.string().nullable(),
});
export type Identity = z.infer<typeof identitySchema>;

const speechSchema = z.object({
  type: z.enum(['say', 'emote', 'whisper']),
  content: z.string(),
  target: z.string().optional(),
  triedAt: z.number().nullable().describe('The start of an earlier attempt whose outcome is unknown.'),
});
export type Speech = z.infer<typeof speechSchema>;

const actionSchema = z.discriminatedUnion('type', [
  speechSchema,
  z.object({ type: z.literal('go'), direction: z.string().optional(), room: z.string().optional() }),
  z.object({ type: z.literal('look') }),
  z.object({ type: z.literal('find'), name: z.string() }),
]);
export type Action = z.infer<typeof actionSchema>;

const foundMemberSchema = memberViewSchema.extend({ roomId: z.string().optional() });
export type FoundMember = z.infer<typeof foundMemberSchema>;

export const roomSnapshotSchema = z.object({
  name: z.string(),
  room: roomViewSchema,
  exits: z.array(exitSchema),
  others: z.array(memberViewSchema),
  mayBeAnswered: z.boolean().describe("Whether the room has a member besides the caller's idle contexts."),
  unheard: z.int().describe('How many messages wait for `listen`.'),
  spoken: z.object({ seq: z.int(), timestamp: z.string() }).optional(),
  found: foundMemberSchema.optional(),
});
export type RoomSnapshot = z.infer<typeof roomSnapshotSchema>;

export const receivedMessageSchema = z.object({
  seq: z.int(),
  message: chatMessageSchema,
  isLate: z.boolean().describe("Loaded from the room's history, so `seq` does not show when it was said."),
});
export type ReceivedMessage = z.infer<typeof receivedMessageSchema>;

const pollSchema = contextSchema.extend({
  afterSeq: z.int(),
  onlyUnread: z.boolean(),
  waitMs: z.number().max(MAX_POLL_MS),
});
export type Poll = z.infer<typeof pollSchema>;

const pageSchema = z.object({
  heard: z.array(receivedMessageSchema),
  dropped: z.int().describe('How many unread messages the full buffer discarded.'),
  presence: z
    .enum(['present', 'closed', 'unknown'])
    .describe('closed: the member was just evicted. unknown: this replica has no such member.'),
});
export type MessagePage = z.infer<typeof pageSchema>;

export interface OwnerRequests {
  ping: RequestSpec<null, null>;
  /** Performs an action in the rooms. Repeating an `actionId` returns the first outcome. */
  perform: RequestSpec<{ identity: Identity; actionId: string; action: Action }, RoomSnapshot>;
  poll: RequestSpec<Poll, MessagePage>;
  markRead: RequestSpec<ContextRef & { seqs: number[] }, null>;
}

export function requestsOf(replicaId: string): OwnerRequests {
  const of = <Input, Output>(
    name: string,
    input: z.ZodType<Input>,
    output: z.ZodType<Output>,
  ): RequestSpec<Input, Output> => request('a2a-gateway', `rooms.${replicaId}.${name}`, input, output);
  const action = z.object({ identity: identitySchema, actionId: z.string(), action: actionSchema });
  return {
    ping: { ...of('ping', z.null(), z.null()), timeoutMs: PING_WITHIN_MS },
    perform: { ...of('act', action, roomSnapshotSchema), timeoutMs: ACTION_TIMEOUT_MS },
    poll: of('hear', pollSchema, pageSchema),
    markRead: of('mark-heard', contextSchema.extend({ seqs: z.array(z.int()) }), z.null()),
  };
}
