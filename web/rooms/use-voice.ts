import { useEffect, useState, useSyncExternalStore } from 'react';
import { useNeedsSignIn } from '../session/sign-in-link.tsx';
import { Voice, type VoiceState } from './voice.ts';

const REJOIN_EVERY_MS = 3000;

/** The user stays a member while the tab is hidden, so as to miss no whisper, and leaves with the page. */
export function useVoice(): [Voice, VoiceState] {
  const [voice] = useState(() => new Voice());
  const state = useSyncExternalStore(voice.watch, voice.state);
  const mayJoin = !useNeedsSignIn();
  useEffect(() => (mayJoin ? () => voice.leave() : undefined), [voice, mayJoin]);

  const isCutOff = state.member !== null && !state.isConnected;
  useEffect(() => {
    if (!isCutOff) return;
    let isTrying = false;
    const timer = setInterval(async () => {
      if (isTrying) return;
      isTrying = true;
      await voice.rejoin().catch(() => {});
      isTrying = false;
    }, REJOIN_EVERY_MS);
    return () => clearInterval(timer);
  }, [voice, isCutOff]);
  return [voice, state];
}
