import { Link, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useMissionList } from '../client/missions.ts';
import { useLiveMissionList } from '../live/missions.ts';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { MissionRows } from './mission-rows.tsx';
import { NewMission } from './new-mission.tsx';
import { MISSIONS_SUMMARY, OperatorOnly } from './operator-only.tsx';

const PAGE_SIZE = 10;

export function MissionsPage(): ReactNode {
  return (
    <OperatorOnly>
      <Missions />
    </OperatorOnly>
  );
}

function Missions(): ReactNode {
  const { cursor } = useSearch({ from: '/missions' });
  const list = useMissionList({ cursor, limit: PAGE_SIZE });
  useLiveMissionList(list.data !== undefined);
  const older = list.data?.nextCursor;
  const paging = (
    <nav aria-label="Pages" className="flex gap-4">
      {cursor && (
        <Link to="/missions" activeOptions={{ exact: true }} resetScroll={false} className="link">
          Newest
        </Link>
      )}
      {older && (
        <Link to="/missions" search={{ cursor: older }} resetScroll={false} className="link">
          Older
        </Link>
      )}
    </nav>
  );
  return (
    <Page title="Missions" summary={MISSIONS_SUMMARY}>
      <StaleNotice query={list} />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[27rem_minmax(0,1fr)]">
        <Panel title="New mission">
          <NewMission />
        </Panel>
        <Panel title="All missions" aside={(cursor || older) && paging}>
          <Loaded query={list} what="missions">
            {({ items }) =>
              items.length === 0 ? (
                <Placeholder icon="flag" title={cursor ? 'No older missions' : 'No missions yet'}>
                  Start one here. With no key at hand, <code>agora demo squad</code> plays one with a scripted
                  model.
                </Placeholder>
              ) : (
                <MissionRows missions={items} />
              )
            }
          </Loaded>
        </Panel>
      </div>
    </Page>
  );
}
