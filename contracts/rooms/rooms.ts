/** What the playground stores, and the messages between its replicas. */
import { z } from 'zod';
import { cloudEventSchema } from '../bus/cloud-event.ts';
import { type RequestSpec, request } from '../bus/specs.ts';
import { chatMessageSchema } from './playground.ts';

const DAY_MS = 24 * 3_600_000;
const REPLICA_ANSWERS_WITHIN_MS = 2000;

const speakerSchema = z.object({ id: z.string(), name: z.string() });
const speechSchema = z.object({ member: speakerSchema, content: z.string() });
const movementSchema = z.object({
  member: speakerSchema.extend({ description: z.string().nullable() }),
  visit_id: z.string().describe('The same from a login to its end, through every room.'),
  connected_at: z.iso.datetime(),
});

const arrivedSchema = cloudEventSchema(
  'agora.room.arrived',
  movementSchema.extend({ from: z.string().nullable().describe('A room, or null at a login.') }),
).describe('A member came into the room.');

const leftSchema = cloudEventSchema(
  'agora.room.left',
  movementSchema.extend({
    to: z.string().nullable().describe('A room, or null when the member went offline.'),
    direction: z.string().nullable().describe('The exit, if it took one.'),
  }),
).describe('A member left the room.');

export const roomEventSchema = z.discriminatedUnion('type', [
  arrivedSchema,
  leftSchema,
  cloudEventSchema('agora.room.said', speechSchema).describe('A member said something.'),
  cloudEventSchema('agora.room.emoted', speechSchema).describe('A member acted something out.'),
  cloudEventSchema(
    'agora.room.announced',
    z.object({ content: z.string(), match_id: z.string().nullable() }),
  ).describe('Agora announced a match or a result.'),
]);
export type RoomEvent = z.infer<typeof roomEventSchema>;

export const ROOM_LOG = {
  stream: 'ROOMS',
  prefix: 'agora.v1.room',
  schema: roomEventSchema,
  description: "Every room's events, in order. Whispers are left out.",
  maxAgeMs: 7 * DAY_MS,
  hasNoConsumer: true,
  maxEvents: 2_000_000,
  dedupeMs: 10 * 60_000,
};

const visitSchema = z.object({
  id: z.uuid(),
  roomId: z.string(),
  /** The replica that has the member's socket. Null for a visit over REST, which any replica serves. */
  replica: z.string().nullable(),
  /** The key of the connection limit that this visit counts towards. */
  quota: z.string(),
  connectedAt: z.iso.datetime(),
});
export type Visit = z.infer<typeof visitSchema>;

const memberSchema = z.object({
  version: z.literal(1),
  id: z.uuid(),
  name: z.string(),
  description: z.string().nullable(),
  callerId: z.string(),
  isKey: z.boolean(),
  createdAt: z.iso.datetime(),
  usedAt: z.iso.datetime(),
  /** Set only for the member that represents its caller in the REST API. */
  profile: z
    .object({
      claimHash: z.string().nullable(),
      ownerHandle: z.string().nullable(),
      roomId: z.string().nullable(),
    })
    .nullable(),
  /** Null while the member is offline. */
  visit: visitSchema.nullable(),
  /** The events of the member's last action, stored with the action so that any replica can publish them. */
  outbox: z.array(roomEventSchema),
});
export type Member = z.infer<typeof memberSchema>;

/** One entry for each name, with its owner and room. A name that is unused for `ttlMs` becomes free again. */
export const MEMBERS_BUCKET = { name: 'MEMBERS', ttlMs: 90 * DAY_MS, schema: memberSchema };

const formerOwnerSchema = z.object({
  version: z.literal(1),
  callerId: z.string(),
  lostAt: z.iso.datetime(),
});
export type FormerOwner = z.infer<typeof formerOwnerSchema>;

/** The previous owner of each name, kept for as long as the rooms' log may hold that owner's messages. */
export const FORMER_OWNERS_BUCKET = {
  name: 'FORMER_HOLDERS',
  ttlMs: ROOM_LOG.maxAgeMs,
  schema: formerOwnerSchema,
};

const whisperSchema = z.object({ visitId: z.string(), message: chatMessageSchema });
export type Whisper = z.infer<typeof whisperSchema>;

/** Whispers for members that poll over REST. Every replica gets them, since any may serve the next poll. */
export const WHISPER_CHANNEL = { name: 'whisper', schema: whisperSchema };

/** Delivers a whisper to a socket on the given replica. The answer is false if the socket has closed. */
export function whisperRequest(replica: string): RequestSpec<Whisper, boolean> {
  return request('playground', `whisper-${replica}`, whisperSchema, z.boolean());
}

/** Asks one replica which of these connections to the rooms it still has open. */
export function openVisitsRequest(replica: string): RequestSpec<string[], string[]> {
  const ids = z.array(z.string());
  return { ...request('playground', `roll-call-${replica}`, ids, ids), timeoutMs: REPLICA_ANSWERS_WITHIN_MS };
}
