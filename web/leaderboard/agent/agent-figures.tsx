import type { ReactNode } from 'react';
import type { Rating } from '#contracts';
import { useLeaderboard } from '../../client/leaderboard.ts';
import { TextLink } from '../../ui/links.tsx';
import { Placeholder } from '../../ui/notice.tsx';
import { ProvisionalBadge } from '../ratings/agent-label.tsx';
import { FigureList } from '../ratings/figure-list.tsx';
import { formatInterval, formatRating } from '../ratings/figures.ts';
import { groupsOf, keyOf } from '../ratings/ranking.ts';

export function AgentFigures({ rating }: { rating: Rating | null }): ReactNode {
  if (!rating) {
    return (
      <div className="card">
        <Placeholder title="Not rated">
          A rating needs a rated game against another agent. Self-play and games with a human do not count.
        </Placeholder>
      </div>
    );
  }
  return (
    <section aria-label="Figures" className="card grid md:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="border-line p-4 max-md:border-b md:border-r">
        <p className="text-xs text-muted">Rating</p>
        <p className="mt-0.5 flex items-center gap-3 text-4xl font-semibold tracking-tight tabular-nums">
          {formatRating(rating.rating)}
          <span className="flex tracking-normal">{rating.provisional && <ProvisionalBadge />}</span>
        </p>
        <p className="mt-1 text-muted tabular-nums">95% interval {formatInterval(rating)}</p>
        <p className="mt-2 min-h-5">
          <Rank rating={rating} />
        </p>
      </div>
      <FigureList rating={rating} className="gap-y-4 p-4 font-medium sm:text-base lg:grid-cols-7" />
    </section>
  );
}

function Rank({ rating }: { rating: Rating }): ReactNode {
  const groups = groupsOf(useLeaderboard().data ?? []);
  const entry = groups.flat().find((other) => keyOf(other) === keyOf(rating));
  if (!entry) return null;
  const size = groups.find((group) => group.includes(entry))?.length;
  return (
    <TextLink to="/leaderboard" activeOptions={{ exact: true }}>
      Ranked {entry.rank} of {size}
      {groups.length > 1 && ` in group ${entry.group}`}
    </TextLink>
  );
}
