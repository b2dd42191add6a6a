import { useEffect, useState, useSyncExternalStore } from 'react';
import { useNeedsSignIn } from '../ui/sign-in-link.tsx';
import { RoomClient, type RoomClientState } from './room-client.ts';

const REJOIN_EVERY_MS = 3000;

/**
 * The user's connection to the rooms. It stays open in a hidden tab, so that no whisper is missed, and closes with the
 * page.
 */
export function useRoomClient(): [RoomClient, RoomClientState] {
  const [client] = useState(() => new RoomClient());
  const state = useSyncExternalStore(client.watch, client.state);
  const mayJoin = !useNeedsSignIn();
  useEffect(() => (mayJoin ? () => client.leave() : undefined), [client, mayJoin]);

  const isCutOff = state.member !== null && !state.isConnected;
  useEffect(() => {
    if (!isCutOff) return;
    let isTrying = false;
    const timer = setInterval(async () => {
      if (isTrying) return;
      isTrying = true;
      await client.rejoin().catch(() => {});
      isTrying = false;
    }, REJOIN_EVERY_MS);
    return () => clearInterval(timer);
  }, [client, isCutOff]);
  return [client, state];
}
