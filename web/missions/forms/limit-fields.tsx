import type { ReactNode } from 'react';
import type { Limits } from '#contracts';
import { TextField } from '../../ui/controls.tsx';
import { type LimitName, type LimitsDraft, readLimit } from './form-input.ts';

const FIELDS: Record<LimitName, { label: string; hint: string }> = {
  maxBudgetUsd: { label: 'Budget, in dollars', hint: 'The mission pauses at this amount.' },
  maxTokens: { label: 'Token limit', hint: 'Input plus output.' },
  maxAgents: { label: 'Agent limit', hint: 'Includes the Director.' },
  maxTurns: { label: 'Turn limit', hint: 'Across all agents.' },
};

interface LimitFieldsProps {
  names: readonly LimitName[];
  /** The limits that apply where a field is left empty. */
  current: Limits;
  draft: LimitsDraft;
  onChange: (draft: LimitsDraft) => void;
}

export function LimitFields({ names, current, draft, onChange }: LimitFieldsProps): ReactNode {
  return names.map((name) => {
    const read = readLimit(draft, name);
    return (
      <TextField
        key={name}
        {...FIELDS[name]}
        inputMode={name === 'maxBudgetUsd' ? 'decimal' : 'numeric'}
        placeholder={String(current[name])}
        value={draft[name] ?? ''}
        problem={read.ok ? undefined : read.problem.detail}
        onChange={(text) => onChange({ ...draft, [name]: text })}
      />
    );
  });
}
