import { type ReactNode, useState } from 'react';
import type { Limits, MissionSummary, Pause } from '#contracts';
import { useMissionAction } from '../../client/mission-commands.ts';
import { Form, SubmitButton } from '../../ui/controls.tsx';
import { Icon } from '../../ui/icon.tsx';
import { ErrorRow } from '../../ui/notice.tsx';
import { TextWithCode } from '../common/labels.tsx';
import { rewordLimits } from '../common/wording.ts';
import { LIMIT_NAMES, type LimitName, type LimitsDraft, raisedLimit, readLimits } from './form-input.ts';
import { LimitFields } from './limit-fields.tsx';

export function limitReached(pause: Pause | null): LimitName | undefined {
  return LIMIT_NAMES.find((name) => name === pause?.reason);
}

/** Says why the mission is paused. If it reached a limit, offers a form to raise the limit and resume. */
export function PauseForm({ mission, pause }: { mission: MissionSummary; pause: Pause }): ReactNode {
  const reached = limitReached(pause);
  return (
    <section aria-label="Paused" className="card overflow-hidden border-warn/50">
      <p role="alert" className="flex gap-2.5 bg-warn/10 px-4 py-3 text-warn">
        <Icon name="pause" className="mt-0.5 size-4" />
        <span className="min-w-0 wrap-anywhere">
          <TextWithCode text={rewordLimits(pause.detail)} />
        </span>
      </p>
      {reached && (
        <div className="p-4">
          <LimitsForm mission={mission} reached={reached} />
        </div>
      )}
    </section>
  );
}

interface LimitsFormProps {
  mission: MissionSummary;
  /** The limit that was reached. Its field is prefilled with a higher value. */
  reached?: LimitName;
  onDone?: () => void;
}

export function LimitsForm({ mission, reached, onDone }: LimitsFormProps): ReactNode {
  const resume = useMissionAction<Partial<Limits>>(mission.missionId, 'resume');
  const [draft, setDraft] = useState<LimitsDraft>(
    reached ? { [reached]: String(raisedLimit(mission, reached)) } : {},
  );
  const limits = readLimits(draft);
  return (
    <Form
      aria-label="Limits"
      className="grid grid-cols-2 items-start gap-3 lg:grid-cols-[1fr_1fr_1fr_1fr_auto]"
      onSubmit={() => limits && resume.mutate(limits, { onSuccess: onDone })}
    >
      <LimitFields names={LIMIT_NAMES} current={mission.limits} draft={draft} onChange={setDraft} />
      <SubmitButton disabled={!limits || resume.isPending} className="h-10 max-lg:col-span-2 lg:mt-5.5">
        {mission.status === 'paused' ? 'Resume with these limits' : 'Apply these limits'}
      </SubmitButton>
      <ErrorRow message={resume.error ? rewordLimits(resume.error.message) : undefined} />
    </Form>
  );
}
