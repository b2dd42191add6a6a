import { type ReactNode, useId } from 'react';
import type { ChatMessage } from '#contracts';
import { useRoomHistory } from '../client/rooms.ts';
import { Disclosure } from '../ui/controls.tsx';
import { TextLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { ChatLog } from './chat-log.tsx';
import { linesOf } from './lines.ts';
import type { RoomClientState } from './room-client.ts';
import type { Room } from './world-map.tsx';

interface RoomChatProps {
  room: Room;
  names: ReadonlyMap<string, string>;
  received: readonly ChatMessage[];
  own: RoomClientState;
  /** The controls for joining and for sending a message. */
  children: ReactNode;
}

export function RoomChat({ room, names, received, own, children }: RoomChatProps): ReactNode {
  const id = useId();
  const history = useRoomHistory(room.id);
  return (
    <section aria-labelledby={id} className="card flex h-full min-w-0 flex-col overflow-hidden">
      <div className="max-h-56 shrink-0 space-y-1 overflow-y-auto border-b border-line px-4 pt-3 pb-2 wrap-anywhere">
        <h2 id={id} className="text-base font-semibold">
          {room.name}
        </h2>
        <p className="text-xs/4.5 text-muted">{room.description}</p>
        <Disclosure label="Exits">
          <ul className="flex flex-wrap gap-x-3 gap-y-0.5 text-xs">
            {room.exits.map(({ direction, targetRoomId, description }) => (
              <li key={direction} title={description}>
                <span className="text-muted">{direction}</span>{' '}
                <TextLink to="/rooms" search={{ room: targetRoomId }} resetScroll={false}>
                  {names.get(targetRoomId) ?? targetRoomId}
                </TextLink>
              </li>
            ))}
          </ul>
        </Disclosure>
      </div>
      <div className="min-h-0 flex-1 overflow-hidden">
        {/* A new log for each room, so that a screen reader does not announce the room's whole history. */}
        <Loaded key={room.id} query={history} what="the messages">
          {(saved) => <ChatLog lines={linesOf(saved, received, own.whispers)} ownName={own.member?.name} />}
        </Loaded>
      </div>
      <div className="border-t border-line p-3">{children}</div>
    </section>
  );
}
