import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { MAX_MEMBER_NAME_CHARS, memberNameSchema } from '#contracts';
import { Form, SubmitButton } from '../ui/controls.tsx';
import { Notice } from '../ui/notice.tsx';
import { readPreference, savePreference } from '../ui/preferences.ts';

const NAME_KEY = 'agora.rooms.name';

export function JoinForm({ onJoin }: { onJoin: (name: string) => Promise<void> }): ReactNode {
  const [name, setName] = useState(() => readPreference(NAME_KEY) ?? '');
  const join = useMutation({
    mutationFn: async () => {
      const { data, error } = memberNameSchema.safeParse(name);
      if (error) throw new Error(`Choose a name first: ${error.issues[0]?.message}.`);
      await onJoin(data);
      savePreference(NAME_KEY, data);
    },
  });

  return (
    <Form onSubmit={() => join.mutate()} className="space-y-2">
      {join.error && <Notice tone="bad">{join.error.message}</Notice>}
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
        <SubmitButton disabled={join.isPending} className="h-10">
          Join to speak
        </SubmitButton>
      </div>
    </Form>
  );
}
