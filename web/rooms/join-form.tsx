import { type ReactNode, useState } from 'react';
import { MAX_MEMBER_NAME_CHARS, memberNameSchema } from '#contracts';
import { Form } from '../ui/controls.tsx';
import { Notice } from '../ui/notice.tsx';
import { readPreference, savePreference } from '../ui/preferences.ts';

const NAME_KEY = 'agora.rooms.name';

export function JoinForm({ onJoin }: { onJoin: (name: string) => Promise<void> }): ReactNode {
  const [name, setName] = useState(() => readPreference(NAME_KEY) ?? '');
  const [problem, setProblem] = useState<string | null>(null);
  const [isJoining, setJoining] = useState(false);
  const submit = (): void => {
    const { data, error } = memberNameSchema.safeParse(name);
    setProblem(error ? `Choose a name first: ${error.issues[0]?.message}.` : null);
    if (data === undefined) return;
    setJoining(true);
    onJoin(data)
      .then(() => savePreference(NAME_KEY, data))
      .catch(({ message }: Error) => setProblem(message))
      .finally(() => setJoining(false));
  };
  return (
    <Form onSubmit={submit} className="space-y-2">
      {problem && <Notice tone="bad">{problem}</Notice>}
      <div className="flex gap-2">
        <input
          aria-label="Your name"
          placeholder="Your name"
          autoComplete="nickname"
          maxLength={MAX_MEMBER_NAME_CHARS}
          value={name}
          onChange={(event) => setName(event.target.value)}
          className="field"
        />
        <button type="submit" disabled={isJoining} className="button button-primary h-10">
          Join to speak
        </button>
      </div>
    </Form>
  );
}
