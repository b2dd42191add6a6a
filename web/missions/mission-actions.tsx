import { type ReactNode, useRef, useState } from 'react';
import { DEFAULT_MISSION_ID, type MissionSummary } from '#contracts';
import { useAmend, useSteerMission } from '../client/mission-commands.ts';
import { Icon } from '../ui/icon.tsx';
import { Notice } from '../ui/notice.tsx';
import { BriefForm } from './brief-form.tsx';
import { LimitsForm, limitReached } from './limits-form.tsx';
import { plainly } from './wording.ts';

type Form = 'amend' | 'limits' | 'cancel';

export function MissionActions({ mission }: { mission: MissionSummary }): ReactNode {
  const id = mission.missionId;
  const isPaused = mission.status === 'paused';
  const toggle = useSteerMission(id, isPaused ? 'resume' : 'pause');
  const [chosen, setChosen] = useState<Form | null>(null);
  const openedBy = useRef<HTMLElement>(null);
  // At a limit, the form under the reason is the only way on.
  const isAtLimit = limitReached(mission.pause) !== undefined;
  const form = chosen === 'limits' && isAtLimit ? null : chosen;
  const close = (): void => {
    setChosen(null);
    openedBy.current?.focus();
  };
  const opener = (name: Form, label: string): ReactNode => (
    <button
      type="button"
      aria-expanded={form === name}
      className="button aria-expanded:bg-sunken"
      onClick={({ currentTarget }) => {
        openedBy.current = currentTarget;
        setChosen(form === name ? null : name);
      }}
    >
      {label}
    </button>
  );
  return (
    <>
      <div className="flex flex-wrap gap-2">
        {!isAtLimit && (
          <button
            type="button"
            className={`button ${isPaused ? 'button-primary' : ''}`}
            onClick={() => toggle.isPending || toggle.mutate()}
          >
            <Icon name={isPaused ? 'play' : 'pause'} className="size-3.5" />
            {isPaused ? 'Resume' : 'Pause'}
          </button>
        )}
        {id !== DEFAULT_MISSION_ID && opener('amend', 'Amend')}
        {!isAtLimit && opener('limits', 'Limits')}
        {id !== DEFAULT_MISSION_ID && opener('cancel', 'Cancel')}
      </div>
      {form && (
        <div className="card w-full p-4">
          {form === 'amend' && <AmendForm id={id} onDone={close} />}
          {form === 'limits' && <LimitsForm mission={mission} onDone={close} />}
          {form === 'cancel' && <ConfirmCancel id={id} onDone={close} />}
        </div>
      )}
      {toggle.error && (
        <div className="w-full">
          <Notice tone="bad">{plainly(toggle.error.message)}</Notice>
        </div>
      )}
    </>
  );
}

interface FormProps {
  id: string;
  onDone: () => void;
}

function AmendForm({ id, onDone }: FormProps): ReactNode {
  const amend = useAmend(id);
  return (
    <BriefForm
      label="Amendment"
      hint="Say what changes, or give the whole new goal. The Director then revises its tasks."
      submit="Amend the goal"
      autoFocus
      command={amend}
      onSend={(goal) => amend.mutate({ goal }, { onSuccess: onDone })}
    />
  );
}

function ConfirmCancel({ id, onDone }: FormProps): ReactNode {
  const cancel = useSteerMission(id, 'cancel');
  return (
    <div className="flex flex-wrap items-center gap-2">
      <p role="alert" className="grow basis-72">
        Its agents stop, and it cannot be resumed. Its files, mail and finished tasks are kept.
      </p>
      <button type="button" className="button" onClick={onDone}>
        Keep it
      </button>
      <button
        type="button"
        disabled={cancel.isPending}
        className="button border-bad text-bad"
        onClick={() => cancel.mutate()}
      >
        End the mission
      </button>
      {cancel.error && (
        <div className="w-full">
          <Notice tone="bad">{cancel.error.message}</Notice>
        </div>
      )}
    </div>
  );
}
