import type { ReactNode } from 'react';
import { counted, hasEnded, methodOf } from '#contracts';
import { MatchList } from '../history/match-list.tsx';
import { RatingGroups } from '../leaderboard/rating-groups.tsx';
import { groupsOf } from '../leaderboard/ratings/ranking.ts';
import { VerdictCard } from '../runs/verdict.tsx';
import { CrossTable } from '../tournaments/cross-table.tsx';
import { Progress } from '../tournaments/progress.tsx';
import { TournamentWarnings } from '../tournaments/warnings.tsx';
import { titleOf } from '../tournaments/wording.ts';
import { formatCount } from '../ui/format.ts';
import { TextLink } from '../ui/links.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/page.tsx';
import { replays, report } from './records.ts';
import { RunSection } from './run-section.tsx';

const LISTED_REPLAYS = 5;

export function TournamentResults(): ReactNode {
  const { tournaments, ratings } = report;
  const ungraded = replays.filter(({ grading }) => grading === null).length;
  return (
    <>
      {ungraded > 0 && (
        <Notice tone="warn">
          Grading had not reached {counted(ungraded, 'game')} when this report was written, so accuracy is
          provisional.
        </Notice>
      )}
      {tournaments.map((tournament) => (
        <RunSection key={tournament.id} title={titleOf(tournament)} run={tournament}>
          <TournamentWarnings tournament={tournament} />
          {tournament.comparison && (
            <VerdictCard
              comparison={{ ...tournament.comparison, agents: tournament.agents }}
              isOver={hasEnded(tournament)}
            />
          )}
          <Progress tournament={tournament} />
          <CrossTable tournament={tournament} />
        </RunSection>
      ))}
      {ratings.length > 0 && (
        <>
          <h2 className="break-after-avoid pt-2 text-lg font-semibold tracking-tight">Ratings</h2>
          <RatingGroups groups={groupsOf(ratings)} />
          <Panel title="Method">
            <p className="p-4">{methodOf(ratings, tournaments)}</p>
          </Panel>
        </>
      )}
      <div className="print:hidden">
        <Panel title="Replays" aside={<TextLink to="/history">All {formatCount(replays.length)}</TextLink>}>
          <MatchList matches={replays.slice(0, LISTED_REPLAYS).map(({ match }) => match)} />
        </Panel>
      </div>
    </>
  );
}
