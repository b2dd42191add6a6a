import type { ReactNode } from 'react';
import { counted } from '#contracts';
import { Disclosure } from '../../ui/controls.tsx';
import { IntervalAxis, IntervalBar } from '../../ui/interval-bar.tsx';
import { AgentLabel } from './agent-label.tsx';
import { FigureList } from './figure-list.tsx';
import { describeCost, formatInterval, formatRating, formatRecord } from './figures.ts';
import { keyOf, type RankedRating } from './ranking.ts';
import { ratingScale } from './scales.ts';

const AXIS_STEPS = 6;

/** Ratings as a list, for layouts that are too narrow for the table. */
export function RatingRows({ entries }: { entries: RankedRating[] }): ReactNode {
  const scale = ratingScale(entries, AXIS_STEPS);
  return (
    <>
      <div className="relative mr-2 ml-7 h-8">
        <IntervalAxis scale={scale} format={formatRating} />
      </div>
      <ol aria-label="Ratings" className="tabular-nums">
        {entries.map((entry) => (
          <li key={keyOf(entry)} className="border-t border-line pt-3 pb-2">
            <div className="flex items-baseline px-4">
              <span className="w-7 shrink-0 text-muted">{entry.rank}</span>
              <AgentLabel entry={entry} />
              <p className="ml-auto shrink-0 pl-3 text-right">
                <span className="text-base/5 font-semibold">{formatRating(entry.rating)}</span>
                <span className="block text-xs text-muted">{formatInterval(entry)}</span>
              </p>
            </div>
            <div className="relative my-1.5 mr-2 ml-7 h-5">
              <IntervalBar
                value={entry.rating}
                interval={entry}
                isProvisional={entry.provisional}
                scale={scale}
              />
            </div>
            <div className="pr-4 pl-11 print:*:details-content:[content-visibility:visible]">
              <Disclosure
                label={`${counted(entry.games, 'game')} · ${formatRecord(entry)} · ${describeCost(entry)}`}
              >
                <FigureList rating={entry} className="gap-y-2.5 pb-2 @xl:grid-cols-6" />
              </Disclosure>
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}
