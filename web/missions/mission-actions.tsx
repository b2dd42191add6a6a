import { useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { DEFAULT_MISSION_ID, hasMissionEnded, type MissionSummary } from '#contracts';
import { useAmend, useDeleteMission, useSteerMission } from '../client/mission-commands.ts';
import { ErrorRow } from '../ui/notice.tsx';
import { ConfirmEnd, Drawer, PauseButton, useDrawers } from '../ui/steering.tsx';
import { BriefForm } from './brief-form.tsx';
import { LimitsForm, limitReached } from './limits-form.tsx';
import { plainly } from './wording.ts';

type DrawerName = 'amend' | 'limits' | 'cancel' | 'delete';

export function MissionActions({ mission }: { mission: MissionSummary }): ReactNode {
  const id = mission.missionId;
  const isPaused = mission.status === 'paused';
  const toggle = useSteerMission(id, isPaused ? 'resume' : 'pause');
  const cancel = useSteerMission(id, 'cancel');
  const navigate = useNavigate();
  const deletion = useDeleteMission(id, () => navigate({ to: '/missions', replace: true }));
  const { shown, close, opener } = useDrawers<DrawerName>(() => {
    cancel.reset();
    deletion.reset();
  });
  // At a limit, the form under the reason is the only way on.
  const isAtLimit = limitReached(mission.pause) !== undefined;
  const isOpen = !hasMissionEnded(mission.status);
  const isOutdated = isOpen ? shown === 'limits' && isAtLimit : shown !== 'delete';
  const form = isOutdated ? null : shown;
  return (
    <>
      <div className="flex flex-wrap gap-2">
        {isOpen && !isAtLimit && (
          <PauseButton isPaused={isPaused} onClick={() => toggle.isPending || toggle.mutate()} />
        )}
        {isOpen && id !== DEFAULT_MISSION_ID && opener('amend', 'Amend')}
        {isOpen && !isAtLimit && opener('limits', 'Limits')}
        {isOpen && id !== DEFAULT_MISSION_ID && opener('cancel', 'Cancel')}
        {id !== DEFAULT_MISSION_ID && opener('delete', 'Delete')}
      </div>
      {form && (
        <Drawer onClose={close}>
          {form === 'amend' && <AmendForm id={id} onDone={close} />}
          {form === 'limits' && <LimitsForm mission={mission} onDone={close} />}
          {form === 'cancel' && (
            <ConfirmEnd
              label="End the mission"
              isPending={cancel.isPending}
              onEnd={() => cancel.mutate()}
              onKeep={close}
            >
              Its agents stop, and it cannot be resumed. Its files, mail and finished tasks are kept.
            </ConfirmEnd>
          )}
          {form === 'delete' && (
            <ConfirmEnd
              label="Delete the mission"
              isPending={deletion.isPending}
              onEnd={() => deletion.mutate()}
              onKeep={close}
            >
              Its result, files, transcripts, mail and events are deleted for good, and any agent at work
              stops.
            </ConfirmEnd>
          )}
        </Drawer>
      )}
      <ErrorRow message={(cancel.error ?? deletion.error)?.message} />
      <ErrorRow message={toggle.error ? plainly(toggle.error.message) : undefined} />
    </>
  );
}

function AmendForm({ id, onDone }: { id: string; onDone: () => void }): ReactNode {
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
