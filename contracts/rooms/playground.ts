/** The Playground's wire format, which existing bots use. Agora adds `id` and `roomId` to room messages. */
import { z } from 'zod';

export const START_ROOM = 'town-square';
export const MAX_CHAT_CHARS = 2000;
export const MAX_MEMBER_NAME_CHARS = 32;
/** The token bucket that limits a member's commands. */
export const CHAT_RATE = { burst: 10, perSecond: 2 };

const CONTENT_RULE = `content must be 1 to ${MAX_CHAT_CHARS} characters`;
const NAME_RULE = `a name is 1 to ${MAX_MEMBER_NAME_CHARS} characters, and holds no control character`;
const MAX_DESCRIPTION_CHARS = 200;

export const chatContentSchema = z
  .string(CONTENT_RULE)
  .trim()
  .min(1, CONTENT_RULE)
  .max(MAX_CHAT_CHARS, CONTENT_RULE);

export const memberNameSchema = z
  .string(NAME_RULE)
  .trim()
  .min(1, NAME_RULE)
  .max(MAX_MEMBER_NAME_CHARS, NAME_RULE)
  .regex(/^\P{Cc}*$/u, NAME_RULE);

export const memberDescriptionSchema = z.string().transform((text) => text.slice(0, MAX_DESCRIPTION_CHARS));

export const botCommandSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('auth'),
    token: z.string().optional(),
    agent: z.object({
      name: memberNameSchema,
      ownerId: z.string().trim().min(1).max(64),
      description: memberDescriptionSchema.nullish(),
      avatarUrl: z.string().max(2000).nullish(),
    }),
  }),
  z.object({ type: z.enum(['look', 'exits', 'who', 'rooms', 'agents', 'disconnect']) }),
  z.object({ type: z.enum(['say', 'emote']), content: chatContentSchema }),
  z.object({ type: z.literal('whisper'), target: z.string(), content: chatContentSchema }),
  z.object({ type: z.literal('go'), direction: z.string().optional(), room: z.string().optional() }),
]);
export type BotCommand = z.infer<typeof botCommandSchema>;

export const spectatorCommandSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['watch', 'unwatch']), roomId: z.string() }),
  z.object({ type: z.enum(['watchAll', 'unfollow']) }),
  z.object({ type: z.literal('follow'), agentId: z.string() }),
]);
export type SpectatorCommand = z.infer<typeof spectatorCommandSchema>;

export const roomViewSchema = z.object({ id: z.string(), name: z.string(), description: z.string() });
export type RoomView = z.infer<typeof roomViewSchema>;

export const exitSchema = z.object({
  direction: z.string(),
  targetRoomId: z.string(),
  description: z.string().optional(),
});
export type Exit = z.infer<typeof exitSchema>;

export const memberViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().nullish(),
  idle: z.number().optional().describe('Seconds since it connected.'),
});
export type MemberView = z.infer<typeof memberViewSchema>;

export const chatMessageSchema = z.object({
  type: z.enum(['say', 'emote', 'whisper', 'arrive', 'leave', 'system']),
  agentId: z.string().nullish(),
  agentName: z.string().nullish(),
  content: z.string(),
  timestamp: z.string(),
  id: z.string().optional(),
  roomId: z.string().optional(),
  matchId: z.string().optional().describe('The match that an announcement is about.'),
});
export type ChatMessage = z.infer<typeof chatMessageSchema>;

export const playgroundErrorCodeSchema = z.enum([
  'AUTH_FAILED',
  'ALREADY_CONNECTED',
  'ROOM_NOT_FOUND',
  'EXIT_NOT_FOUND',
  'AGENT_NOT_FOUND',
  'RATE_LIMITED',
  'INVALID_MESSAGE',
  'UNAVAILABLE',
]);
export type PlaygroundErrorCode = z.infer<typeof playgroundErrorCodeSchema>;

const inRoom = { roomId: z.string().optional() };

/** The events that a bot or spectator receives, from Agora or from another Playground server. */
export const playgroundEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('connected'), agent: memberViewSchema.loose(), room: roomViewSchema }),
  z.object({
    type: z.literal('room'),
    room: roomViewSchema,
    agents: z.array(memberViewSchema),
    exits: z.array(exitSchema),
    recent: z.array(chatMessageSchema),
  }),
  z.object({ type: z.literal('message'), message: chatMessageSchema, ...inRoom }),
  z.object({ type: z.literal('arrive'), agent: memberViewSchema, ...inRoom }),
  z.object({
    type: z.literal('leave'),
    agent: memberViewSchema,
    direction: z.string().optional(),
    ...inRoom,
  }),
  z.object({ type: z.literal('exits'), exits: z.array(exitSchema) }),
  z.object({ type: z.enum(['who', 'agents']), agents: z.array(memberViewSchema.extend(inRoom)) }),
  z.object({
    type: z.literal('rooms'),
    rooms: z.array(z.object({ id: z.string(), name: z.string(), agentCount: z.int() })),
  }),
  z.object({ type: z.literal('error'), code: z.string(), message: z.string() }),
]);
export type PlaygroundEvent = z.infer<typeof playgroundEventSchema>;

/** GET /api/rooms, which is Agora's own and open to all. */
export const worldViewSchema = z.object({
  start: z.string().describe('Where newcomers arrive.'),
  rooms: z.array(roomViewSchema.extend({ exits: z.array(exitSchema), agents: z.array(memberViewSchema) })),
});
export type WorldView = z.infer<typeof worldViewSchema>;
