import type { ReactNode } from 'react';
import { SignInLink, useNeedsSignIn } from '../session/sign-in-link.tsx';
import { Composer, type Manner } from './composer.tsx';
import { JoinForm } from './join-form.tsx';
import type { Voice, VoiceState } from './voice.ts';
import type { Room } from './world-map.tsx';

interface SpeakerProps {
  voice: Voice;
  own: VoiceState;
  room: Room;
  names: ReadonlyMap<string, string>;
  manner: Manner;
  summons: number;
  onManner: (manner: Manner) => void;
}

/** The next step towards speaking: signing in, joining, or the message itself. */
export function Speaker({ voice, own, room, names, ...composing }: SpeakerProps): ReactNode {
  const { member, isConnected, refusal } = own;
  if (useNeedsSignIn()) {
    return (
      <div className="flex items-center justify-between gap-3">
        <p className="pl-1 text-muted">Anyone may listen.</p>
        <SignInLink className="button button-primary">Sign in to speak</SignInLink>
      </div>
    );
  }
  if (!member) return <JoinForm onJoin={(name) => voice.join(name, room.id)} />;
  const whereabouts =
    member.roomId === room.id ? '.' : `, in ${names.get(member.roomId)}. You go where you speak.`;
  return (
    <div className="space-y-2">
      <Composer roomName={room.name} onSpeak={(speech) => voice.speak(speech, room.id)} {...composing} />
      <div className="flex items-baseline justify-between gap-3 px-1 text-xs">
        <p aria-live="polite" className={`min-w-0 wrap-anywhere ${isConnected ? 'text-muted' : 'text-warn'}`}>
          {isConnected
            ? `You are ${member.name}${whereabouts}`
            : `${refusal ?? 'You were disconnected.'} Joining again…`}
        </p>
        <button type="button" onClick={() => voice.leave()} className="link">
          Leave
        </button>
      </div>
    </div>
  );
}
