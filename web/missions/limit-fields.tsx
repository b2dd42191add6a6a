import type { ReactNode } from 'react';
import type { Limits } from '#contracts';
import { TextField } from '../ui/controls.tsx';
import { type LimitName, type LimitsDraft, readLimit } from './terms.ts';

const FIELDS: Record<LimitName, { label: string; hint: string }> = {
  maxBudgetUsd: { label: 'Budget, in dollars', hint: 'It pauses on reaching this.' },
  maxTokens: { label: 'Token limit', hint: 'In and out.' },
  maxAgents: { label: 'Agent limit', hint: 'With the Director.' },
  maxTurns: { label: 'Turn limit', hint: 'Of all its agents.' },
};

interface LimitFieldsProps {
  names: readonly LimitName[];
  /** What holds where a field is left empty. */
  inForce: Limits;
  draft: LimitsDraft;
  onChange: (draft: LimitsDraft) => void;
}

export function LimitFields({ names, inForce, draft, onChange }: LimitFieldsProps): ReactNode {
  return names.map((name) => {
    const read = readLimit(draft, name);
    return (
      <TextField
        key={name}
        {...FIELDS[name]}
        inputMode={name === 'maxBudgetUsd' ? 'decimal' : 'numeric'}
        placeholder={String(inForce[name])}
        value={draft[name] ?? ''}
        problem={read.ok ? undefined : read.problem.detail}
        onChange={(text) => onChange({ ...draft, [name]: text })}
      />
    );
  });
}
