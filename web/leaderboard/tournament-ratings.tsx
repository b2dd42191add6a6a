import type { ReactNode } from 'react';
import { useLeaderboard } from '../client/leaderboard.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { MAIN_FIGURES } from './ratings/figures.ts';
import { GroupsNote, OwnTableNote } from './ratings/notes.tsx';
import { groupsOf } from './ratings/ranking.ts';
import { RatingRows } from './ratings/rating-rows.tsx';
import { RatingsFigure } from './ratings/ratings-figure.tsx';
import { RatingsTable } from './ratings/ratings-table.tsx';

/** The ratings from one tournament's matches. It draws no card around itself, and adapts to its container's width. */
export function TournamentRatings({ tournamentId }: { tournamentId: string }): ReactNode {
  const empty = <Placeholder title="No ratings yet">They appear with the first rated result.</Placeholder>;
  return (
    <Loaded query={useLeaderboard(tournamentId)} what="the ratings" empty={empty}>
      {(ratings) => {
        const groups = groupsOf(ratings);
        return (
          <div className="@container divide-y divide-line">
            <OwnTableNote ratings={ratings} className="px-4 py-3" />
            <GroupsNote groups={groups.length} className="px-4 py-3" />
            {groups.map((entries) => (
              <RatingsFigure key={entries[0]?.group} entries={entries}>
                <div className="@max-5xl:hidden">
                  <RatingsTable entries={entries} figures={MAIN_FIGURES} />
                </div>
                <div className="@5xl:hidden">
                  <RatingRows entries={entries} />
                </div>
              </RatingsFigure>
            ))}
          </div>
        );
      }}
    </Loaded>
  );
}
