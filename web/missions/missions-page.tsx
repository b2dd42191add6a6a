import { useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useMissionList } from '../client/missions.ts';
import { useLiveMissionList } from '../live/missions.ts';
import { OperatorOnly } from '../session/operator-only.tsx';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { Paging } from '../ui/rows.tsx';
import { MISSIONS_PAGE } from './common/wording.ts';
import { MissionRows } from './mission-rows.tsx';
import { NewMission } from './new-mission.tsx';

const PAGE_SIZE = 10;

export function MissionsPage(): ReactNode {
  return (
    <OperatorOnly page={MISSIONS_PAGE}>
      <Missions />
    </OperatorOnly>
  );
}

function Missions(): ReactNode {
  const { cursor } = useSearch({ from: '/missions' });
  const list = useMissionList({ cursor, limit: PAGE_SIZE });
  useLiveMissionList(list.data !== undefined);
  const empty = (
    <Placeholder icon="flag" title={cursor ? 'No older missions' : 'No missions yet'}>
      Give the squad a goal, and follow it here. With no key at hand,{' '}
      <code className="inline-block">npm run agora -- demo squad</code> plays one in your terminal, on a
      scripted model.
    </Placeholder>
  );
  return (
    <Page title="Missions" summary={MISSIONS_PAGE.summary}>
      <StaleNotice query={list} />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[27rem_minmax(0,1fr)]">
        <Panel title="New mission">
          <NewMission />
        </Panel>
        <Panel title="All missions">
          <Loaded query={list} what="missions" empty={empty}>
            {({ items }) => <MissionRows missions={items} />}
          </Loaded>
          <Paging cursor={cursor} nextCursor={list.data?.nextCursor} />
        </Panel>
      </div>
    </Page>
  );
}
