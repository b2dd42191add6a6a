import type { ReactNode } from 'react';
import { anchorNoteOf } from '#contracts';
import { SavableFigure } from '../../export/savable-figure.tsx';
import { Panel } from '../../ui/page.tsx';
import { formatGameCost, formatRating } from '../ratings/figures.ts';
import { keyOf, nameOf, type RankedRating } from '../ratings/ranking.ts';
import { CostPlot } from './cost-plot.tsx';
import { frontierOf, isPriced } from './plot-layout.ts';

const CAPTION =
  'Bars are 95% intervals. The dashed line is the frontier of rating for cost. A hollow mark is a provisional rating, and a triangle is a lower bound on the cost. Agents of unknown cost are not plotted.';

/** Plots one group's ratings against their cost, and lists the same agents as text. */
export function CostPanel({ entries, title }: { entries: RankedRating[]; title: string }): ReactNode {
  const priced = entries.filter(isPriced);
  const bounded = priced.filter((entry) => entry.cost_is_lower_bound);
  const unpriced = entries.filter((entry) => !isPriced(entry));
  const unknown = unpriced.length > 0 && (
    <Listing title="Cost unknown" entries={unpriced}>
      Not plotted: no call has a known cost. They timed out, or the agent needs a <code>price</code> in{' '}
      <code>agora.yaml</code>.
    </Listing>
  );
  return (
    <Panel title={title}>
      {priced.some((entry) => entry.known_cost_per_game_usd > 0) ? (
        <div className="grid lg:grid-cols-[minmax(0,1fr)_18rem]">
          <SavableFigure title={title} caption={`${CAPTION} ${anchorNoteOf(entries) ?? ''}`}>
            <CostPlot entries={priced} />
          </SavableFigure>
          <div className="space-y-5 border-line p-4 max-lg:border-t lg:border-l">
            <Listing title="The frontier" entries={frontierOf(priced)}>
              The dashed line: built-in bots aside, no agent whose cost is known in full is rated higher for
              the same money or less.
            </Listing>
            {bounded.length > 0 && (
              <Listing title="Lower bounds" entries={bounded}>
                The triangles: some calls have an unknown cost, so the true cost may be higher. They push no
                other agent off the frontier.
              </Listing>
            )}
            {unknown}
          </div>
        </div>
      ) : (
        <div className="space-y-4 p-4">
          <p className="text-muted">
            {unpriced.length === 0
              ? 'These agents are all free'
              : 'No agent here has a known cost above zero'}
            , so there is nothing to plot. The plot appears once an agent with a price has played them.
          </p>
          {unknown && <div className="max-w-sm">{unknown}</div>}
        </div>
      )}
    </Panel>
  );
}

interface ListingProps {
  title: string;
  entries: RankedRating[];
  children: ReactNode;
}

function Listing({ title, entries, children }: ListingProps): ReactNode {
  return (
    <div>
      <h3 className="font-medium">{title}</h3>
      <p className="mt-0.5 text-xs text-muted">{children}</p>
      <ul aria-label={title} className="mt-2 divide-y divide-line tabular-nums">
        {entries.map((entry) => (
          <li key={keyOf(entry)} className="flex items-baseline gap-3 py-1.5">
            <span className="min-w-0 flex-1 wrap-anywhere">{nameOf(entry)}</span>
            <span className="text-muted">{formatGameCost(entry)}</span>
            <span className="font-medium">
              <span className="sr-only">rated </span>
              {formatRating(entry.rating)}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
