import type { ReactNode } from 'react';
import { DEFAULT_TOURNAMENT_CONCURRENCY } from '#contracts';
import { TextField } from '../ui/controls.tsx';
import type { Draft } from '../url/search.ts';
import { DEFAULT_PAIRS, type Field, readField } from './form-input.ts';

const FIELDS: Record<Field, { label: string; hint: string; placeholder: string }> = {
  pairs: {
    label: 'Pairs',
    hint: 'Openings for each pairing, played from both sides.',
    placeholder: String(DEFAULT_PAIRS),
  },
  concurrency: {
    label: 'Matches at once',
    hint: "Each agent's own limit also applies.",
    placeholder: String(DEFAULT_TOURNAMENT_CONCURRENCY),
  },
  cost: { label: 'Cost cap, in dollars', hint: 'The tournament pauses at this amount.', placeholder: 'None' },
  calls: { label: 'Call cap', hint: 'Built-in bots make no calls.', placeholder: 'None' },
  timeout: { label: 'Seconds per move', hint: 'A slower agent forfeits.', placeholder: "Each agent's own" },
  seed: { label: 'Seed', hint: 'Chooses the openings.', placeholder: 'Random' },
};

interface FieldsProps {
  names: readonly Field[];
  draft: Draft;
  onChange: (change: Draft) => void;
}

export function Fields({ names, draft, onChange }: FieldsProps): ReactNode {
  return names.map((name) => {
    const read = readField(draft, name);
    return (
      <TextField
        key={name}
        {...FIELDS[name]}
        inputMode={name === 'cost' || name === 'timeout' ? 'decimal' : 'numeric'}
        value={draft[name] ?? ''}
        problem={read.ok ? undefined : read.problem.detail}
        onChange={(text) => onChange({ [name]: text || undefined })}
      />
    );
  });
}
