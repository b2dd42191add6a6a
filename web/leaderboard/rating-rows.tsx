import type { ReactNode } from 'react';
import { Disclosure } from '../ui/controls.tsx';
import { counted } from '../ui/format.ts';
import { AgentLabel } from './agent-label.tsx';
import { FigureList } from './figure-list.tsx';
import { describeCost, formatInterval, formatRating, formatRecord } from './figures.ts';
import { IntervalAxis, IntervalBar } from './interval-bar.tsx';
import { ratingScale } from './scales.ts';
import { keyOf, type Standing } from './standings.ts';

const AXIS_STEPS = 6;

/** Ratings as a list, for where a table has no room. */
export function RatingRows({ standings }: { standings: Standing[] }): ReactNode {
  const scale = ratingScale(standings, AXIS_STEPS);
  return (
    <>
      <div className="relative mr-2 ml-7 h-8">
        <IntervalAxis scale={scale} />
      </div>
      <ol aria-label="Ratings" className="tabular-nums">
        {standings.map((standing) => (
          <li key={keyOf(standing)} className="border-t border-line pt-3 pb-2">
            <div className="flex items-baseline px-4">
              <span className="w-7 shrink-0 text-muted">{standing.rank}</span>
              <AgentLabel standing={standing} />
              <p className="ml-auto shrink-0 pl-3 text-right">
                <span className="text-base/5 font-semibold">{formatRating(standing.rating)}</span>
                <span className="block text-xs text-muted">{formatInterval(standing)}</span>
              </p>
            </div>
            <div className="relative my-1.5 mr-2 ml-7 h-5">
              <IntervalBar rating={standing} scale={scale} />
            </div>
            <div className="pr-4 pl-11">
              <Disclosure
                label={`${counted(standing.games, 'game')} · ${formatRecord(standing)} · ${describeCost(standing)}`}
              >
                <FigureList rating={standing} className="gap-y-2.5 pb-2 @xl:grid-cols-6" />
              </Disclosure>
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}
