import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { DEFAULT_MISSION_ID, hasMissionEnded, type MissionView, missionIdSchema } from '#contracts';
import { hasStatus } from '../client/http.ts';
import { useMission } from '../client/missions.ts';
import { useLiveMission } from '../live/missions.ts';
import { DeadEnd } from '../shell/fallback-pages.tsx';
import { formatDate, formatDuration } from '../ui/format.ts';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Goal, headingOf } from './goal.tsx';
import { StatusBadge } from './labels.tsx';
import { PauseForm } from './limits-form.tsx';
import { MissionActions } from './mission-actions.tsx';
import { MissionTabs } from './mission-tabs.tsx';
import { OperatorOnly } from './operator-only.tsx';
import { Questions } from './questions.tsx';
import { Result } from './result.tsx';
import { Usage } from './usage.tsx';

export function MissionPage(): ReactNode {
  const given = useParams({ from: '/missions/$id' }).id;
  const id = given === 'default' ? DEFAULT_MISSION_ID : missionIdSchema.safeParse(given).data;
  return <OperatorOnly>{id ? <MissionLoader key={id} id={id} /> : <MissionNotFound />}</OperatorOnly>;
}

function MissionNotFound(): ReactNode {
  return (
    <DeadEnd title="Mission not found">
      This arena has no mission with that id. The link may be cut short.
    </DeadEnd>
  );
}

function MissionLoader({ id }: { id: string }): ReactNode {
  const query = useMission(id);
  if (hasStatus(query.error, 404)) return <MissionNotFound />;
  const skeleton = (
    <div className="space-y-5 pt-19">
      <div className="card h-28" />
      <div className="card h-72" />
    </div>
  );
  return (
    <Loaded query={query} what="the mission" skeleton={skeleton}>
      {(mission) => (
        <LiveMission mission={mission}>
          <StaleNotice query={query} />
        </LiveMission>
      )}
    </Loaded>
  );
}

function LiveMission({ mission, children }: { mission: MissionView; children: ReactNode }): ReactNode {
  const { missionId, status, pause, result, createdAt, updatedAt, owner } = mission;
  useLiveMission(missionId);
  const isOpen = !hasMissionEnded(status);
  const summary = (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <span className="min-w-0 wrap-anywhere">
        <time dateTime={createdAt}>{formatDate(createdAt)}</time>
        {!isOpen && ` · took ${formatDuration(Date.parse(updatedAt) - Date.parse(createdAt))}`}
        {owner && ` · for ${owner}`}
      </span>
      <span role="status" className="flex">
        <StatusBadge status={status} />
      </span>
    </div>
  );
  return (
    <Page
      title={headingOf(mission)}
      summary={summary}
      actions={isOpen && <MissionActions mission={mission} />}
    >
      {children}
      {result !== null && <Result text={result} hasFailed={status === 'failed'} />}
      {isOpen && pause && <PauseForm key={pause.detail} mission={mission} pause={pause} />}
      {isOpen && <Questions mission={mission} />}
      <Goal mission={mission} />
      <Usage mission={mission} />
      <MissionTabs mission={mission} />
    </Page>
  );
}
