import type { ReactNode } from 'react';
import { Panel } from '../ui/page.tsx';
import { CostPanel } from './cost/cost-panel.tsx';
import { formatRating, TABLE_FIGURES } from './ratings/figures.ts';
import { LevelsPanel } from './ratings/levels-panel.tsx';
import { AnchorNote, GroupsNote, OwnTableNote } from './ratings/notes.tsx';
import { nameOf, type RankedRating } from './ratings/ranking.ts';
import { RatingRows } from './ratings/rating-rows.tsx';
import { RatingsFigure } from './ratings/ratings-figure.tsx';
import { RatingsTable } from './ratings/ratings-table.tsx';
import { ReadingGuide } from './reading-guide.tsx';

/** Each group's ratings, accuracy by level and plot of strength against cost, with a guide to reading them. */
export function RatingGroups({ groups }: { groups: RankedRating[][] }): ReactNode {
  return (
    <>
      <OwnTableNote ratings={groups.flat()} className="card px-4 py-3" />
      <AnchorNote ratings={groups.flat()} />
      <GroupsNote groups={groups.length} />
      {groups.map((entries) => (
        <Group key={entries[0]?.group} entries={entries} isNamed={groups.length > 1} />
      ))}
      <ReadingGuide />
    </>
  );
}

function Group({ entries, isNamed }: { entries: RankedRating[]; isNamed: boolean }): ReactNode {
  const name = isNamed && `Group ${entries[0]?.group}`;
  const firstMove = (entries.find(({ is_anchor }) => is_anchor) ?? entries[0])?.first_move_advantage ?? 0;
  const ratings = (
    <div className="@container">
      <RatingsFigure entries={entries}>
        <div className="overflow-x-auto @max-[67rem]:hidden">
          <RatingsTable entries={entries} figures={TABLE_FIGURES} />
        </div>
        <div className="@min-[67rem]:hidden">
          <RatingRows entries={entries} />
        </div>
      </RatingsFigure>
      <p className="border-t border-line px-4 py-2.5 text-xs text-muted">
        Bars are 95% intervals. Moving first is worth {formatRating(firstMove)} points in these games, which
        the ratings allow for.
      </p>
    </div>
  );
  return (
    <>
      {name ? <Panel title={name}>{ratings}</Panel> : <div className="card overflow-hidden">{ratings}</div>}
      <LevelsPanel
        title={name ? `${name}: accuracy by level` : 'Accuracy by level'}
        rows={entries.map((rating) => ({ name: nameOf(rating), rating }))}
      />
      <CostPanel
        entries={entries}
        title={name ? `${name}: strength against cost` : 'Strength against cost'}
      />
    </>
  );
}
