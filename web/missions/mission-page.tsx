import type { UseQueryResult } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { DEFAULT_MISSION_ID, hasMissionEnded, type MissionView, missionIdSchema } from '#contracts';
import { useMission } from '../client/missions.ts';
import { useLiveMission } from '../live/missions.ts';
import { OperatorOnly } from '../session/operator-only.tsx';
import { Byline, RecordPage } from '../shell/record-page.tsx';
import { formatDuration } from '../ui/format.ts';
import { StaleNotice } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { MISSIONS_PAGE } from './common/wording.ts';
import { PauseForm } from './forms/limits-form.tsx';
import { MissionTabs } from './mission-tabs.tsx';
import { Goal, headingOf } from './overview/goal.tsx';
import { MissionActions } from './overview/mission-actions.tsx';
import { OpenQuestion } from './overview/questions.tsx';
import { Result } from './overview/result.tsx';
import { Usage } from './overview/usage.tsx';

export function MissionPage(): ReactNode {
  const given = useParams({ from: '/missions/$id' }).id;
  const id = given === 'default' ? DEFAULT_MISSION_ID : missionIdSchema.safeParse(given).data;
  return (
    <OperatorOnly page={MISSIONS_PAGE}>
      <RecordPage kind="Mission" id={id} useRecord={useMission}>
        {(mission, query) => <LiveMission mission={mission} query={query} />}
      </RecordPage>
    </OperatorOnly>
  );
}

function LiveMission({ mission, query }: { mission: MissionView; query: UseQueryResult }): ReactNode {
  const { missionId, status, pause, result, questions, createdAt, updatedAt, owner } = mission;
  useLiveMission(missionId);
  const isOpen = !hasMissionEnded(status);
  const took = !isOpen && `took ${formatDuration(Date.parse(updatedAt) - Date.parse(createdAt))}`;
  return (
    <Page
      title={headingOf(mission)}
      summary={<Byline since={createdAt} facts={[took, owner && `for ${owner}`]} status={status} />}
      actions={<MissionActions mission={mission} />}
    >
      <StaleNotice query={query} />
      {result !== null && <Result text={result} hasFailed={status === 'failed'} />}
      {isOpen && pause && <PauseForm key={pause.detail} mission={mission} pause={pause} />}
      {isOpen &&
        questions.map((asked) => <OpenQuestion key={asked.questionId} mission={mission} asked={asked} />)}
      <Goal mission={mission} />
      <Usage mission={mission} />
      <MissionTabs mission={mission} />
    </Page>
  );
}
