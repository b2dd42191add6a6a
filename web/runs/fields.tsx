import { type ReactNode, useState } from 'react';
import {
  DEFAULT_COMPARISON_MARGIN,
  DEFAULT_EXAM_POSITIONS,
  DEFAULT_TOURNAMENT_CONCURRENCY,
} from '#contracts';
import { Disclosure, TextField } from '../ui/controls.tsx';
import type { Draft } from '../url/search.ts';
import { DEFAULT_PAIRS, type Field, readField } from './form-input.ts';

export const TWO_UP = 'grid grid-cols-2 gap-3';

type Labels = { label: string; hint: string; placeholder: string };
/** The labels that a form words differently from a tournament's. */
export type Wording = Partial<Record<Field, Partial<Labels>>>;

const FIELDS: Record<Field, Labels> = {
  positions: {
    label: 'Positions',
    hint: 'The same ones for every agent.',
    placeholder: String(DEFAULT_EXAM_POSITIONS),
  },
  margin: {
    label: 'Margin, in points',
    hint: 'A smaller difference counts as the same.',
    placeholder: String(DEFAULT_COMPARISON_MARGIN),
  },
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
  cost: { label: 'Cost cap, in dollars', hint: 'The run pauses at this amount.', placeholder: 'None' },
  budget: { label: 'Budget, in dollars', hint: 'Chooses the largest size that fits.', placeholder: 'None' },
  calls: { label: 'Call cap', hint: 'Built-in bots make no calls.', placeholder: 'None' },
  timeout: { label: 'Seconds per move', hint: 'A slower agent forfeits.', placeholder: "Each agent's own" },
  seed: { label: 'Seed', hint: 'Chooses the openings.', placeholder: 'Random' },
};

const SIZE_FIELDS: readonly Field[] = ['pairs', 'positions'];
const DECIMAL_FIELDS: readonly Field[] = ['cost', 'budget', 'timeout', 'margin'];

interface FieldsProps {
  wording?: Wording;
  names: readonly Field[];
  draft: Draft;
  onChange: (change: Draft) => void;
}

export function Fields({ names, wording, draft, onChange }: FieldsProps): ReactNode {
  return names.map((name) => {
    const read = readField(draft, name);
    return (
      <TextField
        key={name}
        {...FIELDS[name]}
        {...wording?.[name]}
        {...(draft.budget && SIZE_FIELDS.includes(name) && { placeholder: 'From budget' })}
        inputMode={DECIMAL_FIELDS.includes(name) ? 'decimal' : 'numeric'}
        value={draft[name] ?? ''}
        problem={read.ok ? undefined : read.problem.detail}
        onChange={(text) => onChange({ [name]: text || undefined })}
      />
    );
  });
}

/** Fields that are folded away, unless the link that opened the page filled one of them. */
export function FoldedFields({ label, ...fields }: FieldsProps & { label: string }): ReactNode {
  const [wasLinked] = useState(fields.names.some((name) => fields.draft[name]));
  return (
    <Disclosure label={label} open={wasLinked}>
      <div className={`${TWO_UP} pt-1`}>
        <Fields {...fields} />
      </div>
    </Disclosure>
  );
}
