import type { ReactNode } from 'react';
import { useLeaderboard } from '../client/leaderboard.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { MAIN_FIGURES } from './figures.ts';
import { GroupsNote, OwnTableNote } from './groups-note.tsx';
import { RatingRows } from './rating-rows.tsx';
import { RatingsTable } from './ratings-table.tsx';
import { groupsOf } from './standings.ts';

/** Ratings from one tournament's matches alone. It has no frame of its own, and fits the width it is given. */
export function TournamentRatings({ tournamentId }: { tournamentId: string }): ReactNode {
  return (
    <Loaded query={useLeaderboard(tournamentId)} what="the ratings">
      {(ratings) => {
        const groups = groupsOf(ratings);
        if (groups.length === 0)
          return <Placeholder title="No ratings yet">They appear with the first rated result.</Placeholder>;
        return (
          <div className="@container divide-y divide-line">
            <OwnTableNote ratings={ratings} className="px-4 py-3" />
            <GroupsNote groups={groups.length} className="px-4 py-3" />
            {groups.map((standings) => (
              <div key={standings[0]?.group}>
                <div className="@max-3xl:hidden">
                  <RatingsTable standings={standings} figures={MAIN_FIGURES} />
                </div>
                <div className="@3xl:hidden">
                  <RatingRows standings={standings} />
                </div>
              </div>
            ))}
          </div>
        );
      }}
    </Loaded>
  );
}
