import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { DEFAULT_MISSION_ID, hasMissionEnded, type MissionView, missionIdSchema } from '#contracts';
import { useMission } from '../client/missions.ts';
import { useLiveMission } from '../live/missions.ts';
import { Byline, LoadedRecord, NoSuchRecord } from '../shell/record-page.tsx';
import { formatDuration } from '../ui/format.ts';
import { StaleNotice } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Goal, headingOf } from './goal.tsx';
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
  return (
    <OperatorOnly>{id ? <MissionLoader key={id} id={id} /> : <NoSuchRecord kind="Mission" />}</OperatorOnly>
  );
}

function MissionLoader({ id }: { id: string }): ReactNode {
  const query = useMission(id);
  return (
    <LoadedRecord kind="Mission" query={query}>
      {(mission) => (
        <LiveMission mission={mission}>
          <StaleNotice query={query} />
        </LiveMission>
      )}
    </LoadedRecord>
  );
}

function LiveMission({ mission, children }: { mission: MissionView; children: ReactNode }): ReactNode {
  const { missionId, status, pause, result, createdAt, updatedAt, owner } = mission;
  useLiveMission(missionId);
  const isOpen = !hasMissionEnded(status);
  const took = !isOpen && `took ${formatDuration(Date.parse(updatedAt) - Date.parse(createdAt))}`;
  return (
    <Page
      title={headingOf(mission)}
      summary={<Byline since={createdAt} facts={[took, owner && `for ${owner}`]} status={status} />}
      actions={<MissionActions mission={mission} />}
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
