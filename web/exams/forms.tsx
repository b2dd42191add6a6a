/** The forms that start an exam and a comparison. */
import type { ReactNode } from 'react';
import { DEFAULT_COMPARISON_PAIRS } from '#contracts';
import { AgentChoices } from '../runs/agent-choices.tsx';
import { Fields, FoldedFields, TWO_UP, type Wording } from '../runs/fields.tsx';
import { tickedAgents } from '../runs/form-input.ts';
import { type Candidates, StartForm } from '../runs/start-form.tsx';
import { useDraft } from '../runs/use-draft.ts';
import { Checkbox, SelectField } from '../ui/controls.tsx';
import type { Draft } from '../url/search.ts';
import { readComparison, readExam } from './form-input.ts';
import { EXAM_WORDING } from './wording.ts';

const UNTIL_VERDICT = { hint: 'It ends undecided after this many.' };
const GAMES_WORDING: Wording = {
  pairs: { label: 'Most pairs', placeholder: String(DEFAULT_COMPARISON_PAIRS), ...UNTIL_VERDICT },
};
const POSITIONS_WORDING: Wording = {
  ...EXAM_WORDING,
  positions: { label: 'Most positions', placeholder: String(DEFAULT_COMPARISON_PAIRS), ...UNTIL_VERDICT },
};

interface DraftProps {
  draft: Draft;
  onChange: (change: Draft) => void;
}

export function NewExam({ agents, offered }: Candidates): ReactNode {
  const { draft, settled, change } = useDraft('/exams');
  const fields = { draft, onChange: change, wording: EXAM_WORDING };
  return (
    <StartForm kind="exam" request={readExam(settled, offered)} isSettled={draft === settled}>
      <AgentChoices
        agents={agents}
        ticked={tickedAgents(draft, offered)}
        onChange={(ids) => change({ agents: ids.join(',') || undefined })}
      />
      <div className={TWO_UP}>
        <Fields names={['positions', 'budget', 'cost', 'calls', 'seed']} {...fields} />
      </div>
      <AskAfresh draft={draft} onChange={change} />
      <FoldedFields label="Concurrency and timeout" names={['concurrency', 'timeout']} {...fields} />
    </StartForm>
  );
}

export function NewComparison({ agents, offered }: Candidates): ReactNode {
  const { draft, settled, change } = useDraft('/comparisons');
  const fields = { draft, onChange: change, wording: draft.games ? GAMES_WORDING : POSITIONS_WORDING };
  const agentField = (side: 'a' | 'b', hint: string): ReactNode => (
    <SelectField
      label={`Agent ${side.toUpperCase()}`}
      hint={hint}
      value={offered.find((id) => id === draft[side]) ?? ''}
      options={[['', 'Choose', true], ...agents.map(({ id, available }) => [id, id, !available] as const)]}
      onChange={(id) => change({ [side]: id })}
    />
  );
  return (
    <StartForm kind="comparison" request={readComparison(settled, offered)} isSettled={draft === settled}>
      <div className={TWO_UP}>
        {agentField('a', 'The one on trial, such as a new prompt.')}
        {agentField('b', 'The one to measure it against.')}
        <Fields
          names={[draft.games ? 'pairs' : 'positions', 'budget', 'cost', 'calls', 'margin', 'seed']}
          {...fields}
        />
      </div>
      <Checkbox
        label="Play games"
        hint="Plays pairs of games instead of asking positions, for bots that ace the exam."
        isOn={Boolean(draft.games)}
        onChange={(isOn) => change({ games: isOn ? 'on' : undefined })}
      />
      {!draft.games && <AskAfresh draft={draft} onChange={change} />}
      <FoldedFields label="Concurrency and timeout" names={['concurrency', 'timeout']} {...fields} />
    </StartForm>
  );
}

function AskAfresh({ draft, onChange }: DraftProps): ReactNode {
  return (
    <Checkbox
      label="Ask afresh"
      hint="Otherwise an answer that an agent has already given is reused, at no cost."
      isOn={Boolean(draft.fresh)}
      onChange={(isOn) => onChange({ fresh: isOn ? 'on' : undefined })}
    />
  );
}
