import type { ReactNode } from 'react';
import { IntervalAxis, IntervalBar } from '../../ui/interval-bar.tsx';
import { AgentLabel } from './agent-label.tsx';
import { FigureValue } from './figure-list.tsx';
import { type Figure, formatInterval, formatRating } from './figures.ts';
import { keyOf, type RankedRating } from './ranking.ts';
import { ratingScale } from './scales.ts';

const AXIS_STEPS = 5;

interface RatingsTableProps {
  entries: RankedRating[];
  figures: readonly Figure[];
}

export function RatingsTable({ entries, figures }: RatingsTableProps): ReactNode {
  const scale = ratingScale(entries, AXIS_STEPS);
  return (
    <table aria-label="Ratings" className="data-table tabular-nums">
      <thead>
        <tr className="*:px-2 *:first:pl-4 *:last:pr-4">
          <th aria-label="Rank" className="w-9">
            #
          </th>
          <th className="w-48 min-w-32">Agent</th>
          <th className="w-px text-right">Rating</th>
          <th className="relative min-w-40">
            <span className="sr-only">95% interval</span>
            <IntervalAxis scale={scale} format={formatRating} />
          </th>
          {figures.map(({ name, meaning }) => (
            <th key={name} title={meaning} className="w-px text-right">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {entries.map((entry) => (
          <tr key={keyOf(entry)} className="*:px-2 *:py-2.5 *:first:pl-4 *:last:pr-4 hover:bg-sunken/60">
            <td className="text-muted">{entry.rank}</td>
            <th scope="row">
              <AgentLabel entry={entry} />
            </th>
            <td className="text-right whitespace-nowrap">
              <span className="text-base/5 font-semibold">{formatRating(entry.rating)}</span>
              <span aria-hidden className="block text-xs text-muted">
                {formatInterval(entry)}
              </span>
            </td>
            <td className="relative">
              <span className="sr-only">{formatInterval(entry)}</span>
              <IntervalBar
                value={entry.rating}
                interval={entry}
                isProvisional={entry.provisional}
                scale={scale}
              />
            </td>
            {figures.map((figure) => (
              <td key={figure.name} className="text-right whitespace-nowrap">
                <FigureValue figure={figure} rating={entry} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
