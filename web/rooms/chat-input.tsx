import type { ReactNode } from 'react';
import { TextButton } from '../ui/controls.tsx';
import { SignInLink, useNeedsSignIn } from '../ui/sign-in-link.tsx';
import { Composer, type ComposerProps } from './composer.tsx';
import { JoinForm } from './join-form.tsx';
import type { RoomClient, RoomClientState } from './room-client.ts';
import type { Room } from './world-map.tsx';

interface ChatInputProps extends Omit<ComposerProps, 'roomName' | 'onSpeak'> {
  client: RoomClient;
  own: RoomClientState;
  room: Room;
  names: ReadonlyMap<string, string>;
}

/** Shows what the user needs next in order to speak: the sign-in link, the join form or the message field. */
export function ChatInput({ client, own, room, names, ...composing }: ChatInputProps): ReactNode {
  const { member, isConnected, refusal } = own;
  if (useNeedsSignIn()) {
    return (
      <div className="flex items-center justify-between gap-3">
        <p className="pl-1 text-muted">Anyone may listen.</p>
        <SignInLink className="button button-primary">Sign in to speak</SignInLink>
      </div>
    );
  }
  if (!member) return <JoinForm onJoin={(name) => client.join(name, room.id)} />;
  const whereabouts =
    member.roomId === room.id
      ? '.'
      : `, in ${names.get(member.roomId)}. Speaking here moves you to this room.`;
  return (
    <div className="space-y-2">
      <Composer roomName={room.name} onSpeak={(speech) => client.speak(speech, room.id)} {...composing} />
      <div className="flex items-baseline justify-between gap-3 px-1 text-xs">
        <p aria-live="polite" className={`min-w-0 wrap-anywhere ${isConnected ? 'text-muted' : 'text-warn'}`}>
          {isConnected
            ? `You are ${member.name}${whereabouts}`
            : `${refusal ?? 'You were disconnected.'} Joining again…`}
        </p>
        <TextButton onClick={() => client.leave()}>Leave</TextButton>
      </div>
    </div>
  );
}
