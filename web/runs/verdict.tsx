import type { ReactNode } from 'react';
import type { Verdict } from '#contracts';
import { TONES, type Tone } from '../ui/badge.tsx';
import { Icon, type IconName } from '../ui/icon.tsx';
import { IntervalAxis, IntervalBar, type Scale } from '../ui/interval-bar.tsx';
import { useRegionName } from '../ui/region-name.ts';
import { type Comparison, formatDifference, formatRange, verdictOf } from './wording.ts';

const LOOKS: Record<Verdict, [IconName, Tone]> = {
  better: ['check', 'good'],
  worse: ['close', 'bad'],
  same: ['swap', 'accent'],
  undecided: ['alert', 'neutral'],
};
const AXIS_STEP_POINTS = 10;

/** An axis with zero in its middle, wide enough for the interval and the margin. */
function differenceScale({ low, high, margin }: Comparison): Scale {
  const reach = AXIS_STEP_POINTS * Math.ceil(Math.max(-low, high, 2 * margin) / AXIS_STEP_POINTS);
  return {
    ticks: [-reach, -reach / 2, 0, reach / 2, reach],
    at: (points) => (points + reach) / (2 * reach),
  };
}

function formatElo(elo: number | null): string {
  return elo === null ? 'unbounded' : formatDifference(elo);
}

interface VerdictProps {
  comparison: Comparison;
  isOver: boolean;
  children?: ReactNode;
}

/** A comparison's verdict in words, and its difference drawn against the margin. */
export function VerdictCard({ comparison, isOver, children }: VerdictProps): ReactNode {
  const { verdict, agents, pairs, difference, elo } = comparison;
  const [icon, tone] = LOOKS[verdict];
  return (
    <section
      aria-label={useRegionName('Verdict')}
      className="card grid items-center gap-x-8 gap-y-4 p-4 lg:grid-cols-2"
    >
      <div className="flex min-w-0 items-start gap-3">
        <span className={`rounded-full p-2 ${TONES[tone]}`}>
          <Icon name={icon} className="size-5" />
        </span>
        <div className="min-w-0 space-y-1 wrap-anywhere">
          <h2 aria-live="polite" className="pt-1 text-xl font-semibold tracking-tight">
            {verdictOf(comparison, isOver)}
          </h2>
          {pairs > 0 && (
            <p className="text-muted">
              The score of {agents[0]} minus that of {agents[1]} is{' '}
              <span className="font-semibold text-ink">{formatDifference(difference)} points</span>, with a
              95% interval of {formatRange(comparison, formatDifference)}.
              {elo &&
                ` In Elo that is ${formatElo(elo.difference)}, from ${formatElo(elo.low)} to ${formatElo(elo.high)}.`}
            </p>
          )}
          {verdict === 'undecided' && isOver && (
            <p className="text-muted">
              It ended before the results could tell the two apart, or show them the same.
            </p>
          )}
          {children}
        </div>
      </div>
      {pairs > 0 && <DifferencePlot comparison={comparison} />}
    </section>
  );
}

function DifferencePlot({ comparison }: { comparison: Comparison }): ReactNode {
  const { verdict, agents, difference, margin } = comparison;
  const scale = differenceScale(comparison);
  return (
    <div className="min-w-0 text-xs text-muted">
      <p aria-hidden className="grid grid-cols-2 gap-4 px-4 pb-1.5 *:truncate">
        <span>← {agents[1]} is better</span>
        <span className="text-right">{agents[0]} is better →</span>
      </p>
      <div className="relative h-12">
        <div className="absolute inset-x-4 inset-y-0">
          <span
            style={{ insetInline: `${100 * scale.at(-margin)}%` }}
            className="absolute inset-y-0 border-r border-l border-dashed border-muted bg-sunken"
          />
        </div>
        <IntervalBar
          value={difference}
          interval={comparison}
          isProvisional={verdict === 'undecided'}
          scale={scale}
        />
      </div>
      <div className="relative h-6">
        <IntervalAxis scale={scale} format={formatDifference} />
      </div>
      <p className="text-center">The dashed lines mark the margin of {margin} points.</p>
    </div>
  );
}
