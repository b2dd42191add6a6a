/** The routes for visiting the rooms over REST, by polling. Any replica can serve such a visit. */
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type Caller, chatContentSchema, type Member } from '#contracts';
import { type Answer, deny, grant } from '../answer.ts';
import { MAX_HISTORY } from '../chat.ts';
import { parseFields } from '../commands.ts';
import type { Playground } from '../playground.ts';
import { isOnline, type OnlineMember } from '../presence/members.ts';
import { enter, leave, move, newVisit, quotaOf } from '../presence/visits.ts';
import { TOO_FAST } from '../rate.ts';
import { chatMessageOf, speech } from '../room-events.ts';
import { everyone, look, roomCounts } from '../views.ts';
import type { Room } from '../world/world.ts';
import { memberRoute } from './profile.ts';
import { bodyOf, type Route, type Routes } from './route.ts';

const DEFAULT_MESSAGES = 50;
const SINCE_RULE = 'give a time such as 2026-01-31T12:00:00.000Z, or the last polled_at';
const NOT_IN = deny('AUTH_FAILED', 'You are not in a room. POST /api/v1/enter first.', 400);

const speechSchema = z.object({ content: chatContentSchema });
const goSchema = z.object({ direction: z.string().optional(), room: z.string().optional() });
const pollSchema = z.object({
  since: z
    .string(SINCE_RULE)
    // Restore the plus sign of a time zone offset, which arrives as a space unless the client encoded it.
    .transform((text) => (text ? Date.parse(text.replace(/(T[\d:.]+) (?=\d\d)/, '$1+')) : 0))
    .pipe(z.number(SINCE_RULE))
    .default(0),
  limit: z.coerce.number().int().min(1).catch(DEFAULT_MESSAGES),
});

interface Visitor {
  member: OnlineMember;
  room: Room;
}

export function visitRoutes(playground: Playground): Routes {
  const { world } = playground;
  const inRoom = (handle: (visitor: Visitor, request: FastifyRequest) => Promise<Answer<object>>): Route =>
    memberRoute(playground, async (member, request) => {
      const visitor = visitorOf(playground, member);
      if (!visitor) return NOT_IN;
      const isTooFast = request.method === 'POST' && !playground.rates.take(member.id);
      return isTooFast ? TOO_FAST : handle(visitor, request);
    });

  return {
    'POST /api/v1/enter': memberRoute(playground, (member, _request, caller) =>
      comeIn(playground, member, caller),
    ),
    'POST /api/v1/leave': memberRoute(playground, async (member) => {
      if (!isOnline(member) || member.visit.replica) return grant({ message: 'You were not in.' });
      await leave(playground, member);
      return grant({ message: 'You have left.' });
    }),
    'GET /api/v1/look': inRoom(async ({ member, room }) => grant(look(playground, room, member.id))),
    'GET /api/v1/messages': inRoom(async (visitor, { query }) => poll(playground, visitor, query)),
    'POST /api/v1/say': inRoom((visitor, request) => speak(playground, 'say', visitor, request)),
    'POST /api/v1/emote': inRoom((visitor, request) => speak(playground, 'emote', visitor, request)),
    'POST /api/v1/go': inRoom(async ({ member, room }, request) => {
      const wish = bodyOf(request, goSchema);
      const destination = wish.ok ? world.destination(room, wish.value) : wish;
      if (!destination.ok) return destination;
      const moved = await move(playground, member, destination.value);
      return moved.ok ? grant(look(playground, destination.value.room, member.id)) : moved;
    }),
    'GET /api/v1/rooms': memberRoute(playground, async () => grant({ rooms: roomCounts(playground) })),
    'GET /api/v1/agents': memberRoute(playground, async () => {
      const agents = everyone(playground).map((each) => ({
        ...each,
        currentRoom: world.room(each.roomId)?.name ?? null,
      }));
      return grant({ agents });
    }),
  };
}

function visitorOf({ world }: Playground, member: Member): Visitor | null {
  if (!isOnline(member) || member.visit.replica !== null) return null;
  const room = world.room(member.visit.roomId);
  return room && { member, room };
}

/** Enters the rooms over REST, in the room that the member was last in, or else the starting room. */
async function comeIn(playground: Playground, member: Member, caller: Caller): Promise<Answer<object>> {
  const { world, rates } = playground;
  const visitor = visitorOf(playground, member);
  const room = visitor?.room ?? world.room(member.profile?.roomId ?? '') ?? world.start;
  if (!visitor) {
    if (!rates.take(member.id)) return TOO_FAST;
    const visit = newVisit(room.id, null, quotaOf(caller, member.id));
    const { name, description } = member;
    const entered = await enter(playground, { caller, name, description, visit });
    // If the member is in over REST by now, a concurrent retry of this request got in first, which counts as success.
    if (!entered.ok && playground.members.onlineWithId(member.id)?.visit.replica !== null) return entered;
  }
  return grant({ message: `You are in ${room.name}.`, ...look(playground, room, member.id) });
}

async function speak(
  { chat }: Playground,
  kind: 'say' | 'emote',
  { member, room }: Visitor,
  request: FastifyRequest,
): Promise<Answer<object>> {
  const body = bodyOf(request, speechSchema);
  if (!body.ok) return body;
  const event = speech(kind, room.id, member, body.value.content);
  await chat.publish(event);
  return grant({
    message: chat.recent(room.id).find(({ id }) => id === event.id) ?? chatMessageOf(event, event.time),
  });
}

function poll({ chat, whispers }: Playground, { member, room }: Visitor, query: unknown): Answer<object> {
  const parsed = parseFields(pollSchema, query);
  if (!parsed.ok) return parsed;
  const { since, limit } = parsed.value;
  const heard = [...chat.recent(room.id), ...whispers.keptFor(member.visit.id)].sort(
    (a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp),
  );
  return grant({
    room: room.id,
    messages: heard
      .filter(({ timestamp }) => Date.parse(timestamp) > since)
      .slice(-Math.min(limit, MAX_HISTORY)),
    // Use the last message's time, not the current time, or the next poll would skip a message that is being stored now.
    polled_at: heard.at(-1)?.timestamp ?? new Date(since).toISOString(),
  });
}
