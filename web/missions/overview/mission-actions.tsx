import { useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { DEFAULT_MISSION_ID, hasMissionEnded, type MissionSummary } from '#contracts';
import { useAmend, useDeleteMission, useMissionAction } from '../../client/mission-commands.ts';
import { Confirm, Drawer, PauseButton, useDrawers } from '../../ui/actions.tsx';
import { ErrorRow } from '../../ui/notice.tsx';
import { rewordLimits } from '../common/wording.ts';
import { LimitsForm, limitReached } from '../forms/limits-form.tsx';
import { TextForm } from '../forms/text-form.tsx';

type DrawerName = 'amend' | 'limits' | 'cancel' | 'delete';

export function MissionActions({ mission }: { mission: MissionSummary }): ReactNode {
  const id = mission.missionId;
  const isPaused = mission.status === 'paused';
  const toggle = useMissionAction(id, isPaused ? 'resume' : 'pause');
  const cancel = useMissionAction(id, 'cancel');
  const navigate = useNavigate();
  const deletion = useDeleteMission(id, () => navigate({ to: '/missions', replace: true }));
  const { shown, close, opener } = useDrawers<DrawerName>(() => {
    cancel.reset();
    deletion.reset();
  });
  // A mission that reached a limit can be resumed only through `PauseForm`, so the Resume and Limits buttons are hidden.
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
        {opener('delete', 'Delete')}
      </div>
      {form && (
        <Drawer onClose={close}>
          {form === 'amend' && <AmendForm id={id} onDone={close} />}
          {form === 'limits' && <LimitsForm mission={mission} onDone={close} />}
          {form === 'cancel' && (
            <Confirm
              label="End the mission"
              isPending={cancel.isPending}
              onConfirm={() => cancel.mutate()}
              onKeep={close}
            >
              Its agents stop, and it cannot be resumed. Its files, mail and finished tasks are kept.
            </Confirm>
          )}
          {form === 'delete' && (
            <Confirm
              label="Delete the mission"
              isPending={deletion.isPending}
              onConfirm={() => deletion.mutate()}
              onKeep={close}
            >
              Its result, files, transcripts, mail and events are deleted permanently, and any agent at work
              stops.
            </Confirm>
          )}
        </Drawer>
      )}
      <ErrorRow message={(cancel.error ?? deletion.error)?.message} />
      <ErrorRow message={toggle.error ? rewordLimits(toggle.error.message) : undefined} />
    </>
  );
}

function AmendForm({ id, onDone }: { id: string; onDone: () => void }): ReactNode {
  const amend = useAmend(id);
  return (
    <TextForm
      label="Amendment"
      hint="Say what changes, or give the whole new goal. The Director then revises its tasks."
      submit="Amend the goal"
      autoFocus
      command={amend}
      onSend={(goal) => amend.mutate({ goal }, { onSuccess: onDone })}
    />
  );
}
