import { type ReactNode, useRef, useState } from 'react';
import { DEFAULT_LIMITS } from '#contracts';
import { useStartMission } from '../client/mission-commands.ts';
import { useRoles } from '../client/missions.ts';
import { Disclosure, Form, StartButton, TextArea, TextButton } from '../ui/controls.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { FilePicker } from './files/file-picker.tsx';
import type { SizedFile } from './files/picked-files.ts';
import { isValidText, type LimitsDraft, readLimits, textProblem } from './forms/form-input.ts';
import { LimitFields } from './forms/limit-fields.tsx';
import { Roles } from './forms/roles.tsx';

const EXAMPLE_GOAL = 'Write a scouting report on minimax';

export function NewMission(): ReactNode {
  const start = useStartMission();
  const roles = useRoles();
  const [goal, setGoal] = useState('');
  const [draft, setDraft] = useState<LimitsDraft>({});
  const [files, setFiles] = useState<SizedFile[]>([]);
  const goalField = useRef<HTMLTextAreaElement>(null);
  const limits = readLimits(draft);
  const lacksDirector = roles.data?.some(({ role, problem }) => role === 'director' && problem);
  const canStart = limits !== null && isValidText(goal) && !lacksDirector && !start.isPending;
  const fields = { current: DEFAULT_LIMITS, draft, onChange: setDraft };
  const hint = goal ? (
    'You can amend it while the squad works.'
  ) : (
    <>
      For example:{' '}
      <TextButton
        onClick={() => {
          setGoal(EXAMPLE_GOAL);
          goalField.current?.focus();
        }}
      >
        {EXAMPLE_GOAL}
      </TextButton>
    </>
  );
  return (
    <Form className="space-y-4 p-4" onSubmit={() => canStart && start.mutate({ goal, limits, files })}>
      <TextArea
        ref={goalField}
        label="Goal"
        rows={4}
        placeholder="What should the squad do, and what should it hand back?"
        hint={hint}
        value={goal}
        problem={textProblem(goal)}
        onChange={setGoal}
      />
      <FilePicker files={files} onChange={setFiles} />
      <div className="space-y-2">
        <LimitFields names={['maxBudgetUsd']} {...fields} />
        <Disclosure label="Tokens, agents and turns">
          <div className="grid grid-cols-2 gap-3 pt-1 sm:grid-cols-3">
            <LimitFields names={['maxTokens', 'maxAgents', 'maxTurns']} {...fields} />
          </div>
        </Disclosure>
      </div>
      <Loaded query={roles} what="the squad's models">
        {(offers) => <Roles offers={offers} />}
      </Loaded>
      {start.error && <Notice tone="bad">{start.error.message}</Notice>}
      <StartButton signInTo="start a mission" disabled={!canStart}>
        {start.isPending ? 'Starting…' : 'Start mission'}
      </StartButton>
    </Form>
  );
}
