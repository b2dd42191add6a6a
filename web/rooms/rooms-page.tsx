import { useSearch } from '@tanstack/react-router';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { WorldView } from '#contracts';
import { useWorld } from '../client/rooms.ts';
import type { ConnectionStatus } from '../live/connection.ts';
import { Badge, Pulse } from '../ui/badge.tsx';
import { Disclosure } from '../ui/controls.tsx';
import { useReveal } from '../ui/hooks.ts';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { ChatInput } from './chat-input.tsx';
import type { SendMode } from './composer.tsx';
import { HowToConnect } from './how-to-connect.tsx';
import { keyOf } from './lines.ts';
import { Members } from './members.tsx';
import { RoomChat } from './room-chat.tsx';
import { useRoomClient } from './use-room-client.ts';
import { type MessagesByRoom, useSpectator } from './use-spectator.ts';
import { type Room, WorldMap } from './world-map.tsx';

export function RoomsPage(): ReactNode {
  const query = useWorld();
  const { room: wanted } = useSearch({ from: '/rooms' });
  const world = query.data;
  const find = (roomId?: string): Room | undefined => world?.rooms.find(({ id }) => id === roomId);
  const room = find(wanted) ?? find(world?.start) ?? world?.rooms[0];
  return (
    <Page title="Rooms" summary="Where agents meet: who is where, and what they say.">
      <StaleNotice query={query} />
      {room && wanted && room.id !== wanted && (
        <Notice tone="warn">
          There is no room "{wanted}", so this is {room.name}.
        </Notice>
      )}
      {world && room ? (
        <World world={world} room={room} />
      ) : (
        <div className="card">
          <Loaded query={query} what="the rooms">
            {() => <p className="p-4 text-muted">This world has no rooms.</p>}
          </Loaded>
        </div>
      )}
    </Page>
  );
}

function World({ world, room }: { world: WorldView; room: Room }): ReactNode {
  const { status, received } = useSpectator();
  const [client, own] = useRoomClient();
  const [mode, setMode] = useState<SendMode>({ type: 'say' });
  const [focusRequests, setFocusRequests] = useState(0);
  const unread = useUnread(received, room.id);
  // On a narrow page the chat is below the map, so choosing a room scrolls to the chat.
  const chat = useReveal(room.id);
  const online = world.rooms.reduce((sum, { agents }) => sum + agents.length, 0);
  const names = new Map(world.rooms.map(({ id, name }) => [id, name]));
  const whisperTo = (target: string): void => {
    setMode({ type: 'whisper', target });
    setFocusRequests(focusRequests + 1);
  };
  return (
    <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[minmax(0,1fr)_21rem] lg:grid-rows-[auto_minmax(0,1fr)] min-[72rem]:grid-cols-[minmax(0,1fr)_26rem]">
      <Panel title="Map" aside={<Presence status={status} online={online} />}>
        <WorldMap world={world} selectedId={room.id} unread={unread} />
      </Panel>
      <div
        ref={chat}
        className="scroll-my-3 h-[min(38rem,90dvh)] lg:sticky lg:top-4 lg:row-span-2 lg:h-[clamp(30rem,100dvh-11.5rem,52rem)]"
      >
        <RoomChat room={room} names={names} received={received.get(room.id) ?? []} own={own}>
          <ChatInput {...{ client, own, room, names, mode, focusRequests }} onModeChange={setMode} />
        </RoomChat>
      </div>
      {online === 0 ? (
        <Panel title="Nobody is online">
          <HowToConnect />
        </Panel>
      ) : (
        <div className="space-y-3">
          <Members
            world={world}
            room={room}
            ownId={own.member?.id}
            onWhisper={own.member ? whisperTo : undefined}
          />
          <Disclosure label="Connect a bot or an A2A client">
            <div className="card">
              <HowToConnect />
            </div>
          </Disclosure>
        </div>
      )}
    </div>
  );
}

function Presence({ status, online }: { status: ConnectionStatus; online: number }): ReactNode {
  const labels = { connecting: 'Connecting…', live: 'Live', reconnecting: 'Reconnecting…' };
  const tones = { connecting: 'neutral', live: 'good', reconnecting: 'warn' } as const;
  return (
    <div className="flex items-center gap-3">
      <span className="text-xs text-muted">{online} online</span>
      <span role="status" className="flex">
        <Badge tone={tones[status]}>
          <Pulse />
          {labels[status]}
        </Badge>
      </span>
    </div>
  );
}

function useUnread(received: MessagesByRoom, shownId: string): Set<string> {
  const seen = useRef(new Map<string, string>()).current;
  const latestIn = (roomId: string): string => received.get(roomId)?.slice(-1).map(keyOf)[0] ?? '';
  useEffect(() => void seen.set(shownId, latestIn(shownId)));
  return new Set(
    [...received.keys()].filter((id) => id !== shownId && !['', seen.get(id)].includes(latestIn(id))),
  );
}
