import { type ReactNode, useState } from 'react';
import type { Limits, MissionSummary, Pause } from '#contracts';
import { useSteerMission } from '../client/mission-commands.ts';
import { Form } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { ErrorRow } from '../ui/notice.tsx';
import { Remedy } from './labels.tsx';
import { LimitFields } from './limit-fields.tsx';
import { LIMIT_NAMES, type LimitName, type LimitsDraft, raisedLimit, readLimits } from './terms.ts';
import { plainly } from './wording.ts';

export function limitReached(pause: Pause | null): LimitName | undefined {
  return LIMIT_NAMES.find((name) => name === pause?.reason);
}

/** Why the mission is paused and, where that is a limit, the way on. */
export function PauseForm({ mission, pause }: { mission: MissionSummary; pause: Pause }): ReactNode {
  const reached = limitReached(pause);
  return (
    <section aria-label="Paused" className="card overflow-hidden border-warn/50">
      <p role="alert" className="flex gap-2.5 bg-warn/10 px-4 py-3 text-warn">
        <Icon name="pause" className="mt-0.5 size-4" />
        <span className="min-w-0 wrap-anywhere">
          <Remedy text={plainly(pause.detail)} />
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
  /** Begins raised. */
  reached?: LimitName;
  onDone?: () => void;
}

export function LimitsForm({ mission, reached, onDone }: LimitsFormProps): ReactNode {
  const resume = useSteerMission<Partial<Limits>>(mission.missionId, 'resume');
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
      <LimitFields names={LIMIT_NAMES} inForce={mission.limits} draft={draft} onChange={setDraft} />
      <button
        type="submit"
        disabled={!limits || resume.isPending}
        className="button button-primary h-10 max-lg:col-span-2 lg:mt-5.5"
      >
        {mission.status === 'paused' ? 'Resume with these limits' : 'Apply these limits'}
      </button>
      <ErrorRow message={resume.error ? plainly(resume.error.message) : undefined} />
    </Form>
  );
}
