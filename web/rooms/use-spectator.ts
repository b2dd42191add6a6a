/** Listens to every room for as long as the page is open and its tab is visible. */

import { delay, difference } from 'es-toolkit';
import { useEffect, useState } from 'react';
import type { ChatMessage } from '#contracts';
import { backoffMs, queryClient } from '../client/query-client.ts';
import { ROOMS_KEY, WORLD_KEY } from '../client/rooms.ts';
import { coalesced } from '../live/coalesce.ts';
import type { ConnectionStatus } from '../live/connection.ts';
import { throttled } from '../live/throttle.ts';
import { MAX_LINES } from './lines.ts';
import { openSocket, type Socket } from './socket.ts';

const DRAW_EVERY_MS = 80;
const REFETCH_AFTER_MS = 300;

/** The latest messages of each room since the page opened, oldest first. */
export type MessagesByRoom = ReadonlyMap<string, readonly ChatMessage[]>;

export function useSpectator(): { status: ConnectionStatus; received: MessagesByRoom } {
  const [status, setStatus] = useState<ConnectionStatus>('connecting');
  const [received, setReceived] = useState<MessagesByRoom>(new Map());
  useEffect(() => spectate(setStatus, setReceived), []);
  return { status, received };
}

function spectate(
  onStatus: (status: ConnectionStatus) => void,
  onReceived: (received: MessagesByRoom) => void,
): () => void {
  const received = new Map<string, ChatMessage[]>();
  const draw = throttled(() => onReceived(new Map(received)), DRAW_EVERY_MS);
  const refetchWorld = coalesced(
    () => queryClient.invalidateQueries({ queryKey: WORLD_KEY }),
    REFETCH_AFTER_MS,
  );
  // After a reconnect, refetch the history and drop the messages received earlier, because the history has no gaps.
  const catchUp = async (): Promise<void> => {
    const earlier = [...received.values()].flat();
    await delay(REFETCH_AFTER_MS);
    await queryClient.invalidateQueries({ queryKey: ROOMS_KEY });
    for (const [roomId, lines] of received) received.set(roomId, difference(lines, earlier));
    draw();
  };
  let socket: Socket | null = null;
  let retry: number | undefined;
  let failures = 0;

  const disconnect = (): void => {
    clearTimeout(retry);
    socket?.close();
  };
  const connect = (): void => {
    disconnect();
    if (document.hidden) return;
    socket = openSocket('/spectate', {
      onOpen(): void {
        socket?.send({ type: 'watchAll' });
        failures = 0;
        onStatus('live');
        void catchUp();
      },
      onEvent(event): void {
        if (event.type === 'arrive' || event.type === 'leave') refetchWorld();
        if (event.type !== 'message') return;
        const roomId = event.roomId ?? event.message.roomId ?? '';
        received.set(roomId, [...(received.get(roomId) ?? []), event.message].slice(-MAX_LINES));
        draw();
      },
      onClose(): void {
        onStatus('reconnecting');
        retry = window.setTimeout(connect, backoffMs(++failures));
      },
    });
  };

  connect();
  document.addEventListener('visibilitychange', connect);
  window.addEventListener('online', connect);
  return () => {
    document.removeEventListener('visibilitychange', connect);
    window.removeEventListener('online', connect);
    disconnect();
  };
}
