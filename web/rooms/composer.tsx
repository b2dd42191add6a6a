import { type ReactNode, useEffect, useRef, useState } from 'react';
import { chatContentSchema } from '#contracts';
import { Form, Select, SubmitButton } from '../ui/controls.tsx';
import { Notice } from '../ui/notice.tsx';
import type { Speech } from './room-client.ts';

/** How the next message is sent. */
export type SendMode = { type: 'say' | 'emote' } | { type: 'whisper'; target: string };

interface ModeProps {
  roomName: string;
  mode: SendMode;
  onModeChange: (mode: SendMode) => void;
}

export interface ComposerProps extends ModeProps {
  /** A counter that the parent increments to focus the message field. */
  focusRequests: number;
  onSpeak: (speech: Speech) => Promise<void>;
}

export function Composer({ roomName, mode, focusRequests, onModeChange, onSpeak }: ComposerProps): ReactNode {
  const [draft, setDraft] = useState('');
  const [problem, setProblem] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), [focusRequests]);

  const submit = (): void => {
    if (draft.trim() === '') return;
    const { data: content, error } = chatContentSchema.safeParse(draft);
    setProblem(error ? `That is too long: ${error.issues[0]?.message}.` : null);
    if (content === undefined) return;
    setDraft('');
    onSpeak({ ...mode, content }).catch(({ message }: Error) => {
      setProblem(`Not sent. ${message}`);
      setDraft((typed) => `${content} ${typed}`.trim());
    });
  };
  const hints = { say: 'Your message', emote: 'waves to everyone', whisper: 'Only they will read it' };
  return (
    <Form onSubmit={submit} className="space-y-2">
      {problem && <Notice tone="bad">{problem}</Notice>}
      <ModePicker roomName={roomName} mode={mode} onModeChange={onModeChange} />
      <div className="flex gap-2">
        <input
          ref={input}
          aria-label="Message"
          autoComplete="off"
          enterKeyHint="send"
          placeholder={hints[mode.type]}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          className="field text-ellipsis"
        />
        <SubmitButton className="h-10">Send</SubmitButton>
      </div>
    </Form>
  );
}

function ModePicker({ roomName, mode, onModeChange }: ModeProps): ReactNode {
  return (
    <div className="flex items-center gap-2">
      <div className="w-31 shrink-0 sm:w-28">
        <Select
          aria-label="Message type"
          value={mode.type}
          onChange={(type) =>
            onModeChange(type === 'say' || type === 'emote' ? { type } : { type: 'whisper', target: '' })
          }
          options={Object.entries({ say: 'Say', emote: 'Emote', whisper: 'Whisper' })}
          className="h-8"
        />
      </div>
      {mode.type === 'whisper' ? (
        <>
          <span className="text-muted">to</span>
          <input
            required
            aria-label="Whisper to"
            autoComplete="off"
            placeholder="A member's name"
            value={mode.target}
            onChange={(event) => onModeChange({ type: 'whisper', target: event.target.value })}
            className="field h-8"
          />
        </>
      ) : (
        <span className="truncate text-muted">in {roomName}</span>
      )}
    </div>
  );
}
