import type { ReactNode } from 'react';
import { tournamentFormatSchema } from '#contracts';
import { AgentChoices } from '../runs/agent-choices.tsx';
import { Fields, FoldedFields, TWO_UP } from '../runs/fields.tsx';
import { type Candidates, StartForm } from '../runs/start-form.tsx';
import { useDraft } from '../runs/use-draft.ts';
import { SelectField } from '../ui/controls.tsx';
import { entrantsOf, readRequest } from './form-input.ts';
import { FORMAT_NAMES } from './wording.ts';

export function NewTournament({ agents, offered }: Candidates): ReactNode {
  const { draft, settled, change } = useDraft('/tournaments');
  const entrants = entrantsOf(draft, offered);
  return (
    <StartForm kind="tournament" request={readRequest(settled, offered)} isSettled={draft === settled}>
      <AgentChoices
        agents={agents}
        ticked={entrants}
        onChange={(ids) => change({ agents: ids.join(',') || undefined })}
      />
      <div className={TWO_UP}>
        <SelectField
          label="Format"
          hint={
            draft.format === 'gauntlet'
              ? 'One agent meets each of the others.'
              : 'Every agent meets every other.'
          }
          value={draft.format ?? 'round_robin'}
          options={Object.entries(FORMAT_NAMES)}
          onChange={(format) => change({ format: tournamentFormatSchema.parse(format) })}
        />
        <Fields names={['pairs']} draft={draft} onChange={change} />
        {draft.format === 'gauntlet' && entrants[0] && (
          <div className="col-span-2">
            <SelectField
              label="Challenger"
              hint="The others do not meet each other."
              value={entrants[0]}
              options={entrants.toSorted().map((id) => [id, id])}
              onChange={(challenger) => change({ challenger })}
            />
          </div>
        )}
        <Fields names={['cost', 'calls', 'budget']} draft={draft} onChange={change} />
      </div>
      <FoldedFields
        label="Concurrency, timeout and seed"
        names={['concurrency', 'timeout', 'seed']}
        draft={draft}
        onChange={change}
      />
    </StartForm>
  );
}
