import type { ReactNode } from 'react';
import { DEFAULT_MISSION_ID, type MissionSummary } from '#contracts';
import { useAmend, useSteerMission } from '../client/mission-commands.ts';
import { ConfirmEnd, Drawer, PauseButton, Refusal, useDrawers } from '../ui/steering.tsx';
import { BriefForm } from './brief-form.tsx';
import { LimitsForm, limitReached } from './limits-form.tsx';
import { plainly } from './wording.ts';

type Form = 'amend' | 'limits' | 'cancel';

export function MissionActions({ mission }: { mission: MissionSummary }): ReactNode {
  const id = mission.missionId;
  const isPaused = mission.status === 'paused';
  const toggle = useSteerMission(id, isPaused ? 'resume' : 'pause');
  const { shown, close, opener } = useDrawers<Form>();
  // At a limit, the form under the reason is the only way on.
  const isAtLimit = limitReached(mission.pause) !== undefined;
  const form = shown === 'limits' && isAtLimit ? null : shown;
  return (
    <>
      <div className="flex flex-wrap gap-2">
        {!isAtLimit && (
          <PauseButton isPaused={isPaused} onClick={() => toggle.isPending || toggle.mutate()} />
        )}
        {id !== DEFAULT_MISSION_ID && opener('amend', 'Amend')}
        {!isAtLimit && opener('limits', 'Limits')}
        {id !== DEFAULT_MISSION_ID && opener('cancel', 'Cancel')}
      </div>
      {form && (
        <Drawer onClose={close}>
          {form === 'amend' && <AmendForm id={id} onDone={close} />}
          {form === 'limits' && <LimitsForm mission={mission} onDone={close} />}
          {form === 'cancel' && <ConfirmCancel id={id} onDone={close} />}
        </Drawer>
      )}
      <Refusal message={toggle.error ? plainly(toggle.error.message) : undefined} />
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
    <div className="space-y-2">
      <ConfirmEnd
        label="End the mission"
        isPending={cancel.isPending}
        onEnd={() => cancel.mutate()}
        onKeep={onDone}
      >
        Its agents stop, and it cannot be resumed. Its files, mail and finished tasks are kept.
      </ConfirmEnd>
      <Refusal message={cancel.error?.message} />
    </div>
  );
}
