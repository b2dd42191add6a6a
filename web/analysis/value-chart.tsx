import { type PointerEvent, type ReactNode, useId } from 'react';
import { type Value, valueSchema } from '#contracts';
import type { GradedMatch } from '../client/analysis.ts';
import { SavableFigure } from '../export/savable-figure.tsx';
import type { PlaybackHandle } from '../replay/use-playback.ts';
import { areaOf, LEVELS, lineOf, plyAt, xOf } from './chart-geometry.ts';
import { moveErrorAt } from './grades.ts';
import { MoveErrorMark } from './move-error-mark.tsx';
import { OUTLOOKS } from './wording.ts';

interface ValueChartProps {
  graded: GradedMatch;
  playback: PlaybackHandle;
}

export function ValueFigure({ graded, playback }: ValueChartProps): ReactNode {
  const caption = `The game's outcome under perfect play, from the empty board to move ${playback.revealedPly}. ? marks a mistake, and ?? a blunder.`;
  return (
    <SavableFigure title={`${graded.agent_a} (X) vs ${graded.agent_b} (O)`} caption={caption} isCompact>
      <ValueChart graded={graded} playback={playback} />
    </SavableFigure>
  );
}

/** A chart of the game's value over time. Clicking or dragging on it seeks; the page handles the arrow keys. */
function ValueChart({ graded, playback }: ValueChartProps): ReactNode {
  const { ply, lastPly, revealedPly, dispatch } = playback;
  const values = graded.values.slice(0, revealedPly + 1);
  const current = values[ply] ?? 'draw';
  const placeOf = (at: number, value: Value): { left: string; top: string } => ({
    left: `${xOf(at, lastPly)}%`,
    top: `${LEVELS[value]}%`,
  });
  const seek = ({ clientX, currentTarget }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    dispatch({ type: 'seek', ply: plyAt((clientX - left) / width, lastPly) });
  };
  return (
    <div className="flex h-20 gap-3 pr-1">
      <Axis current={current} />
      <div
        role="slider"
        tabIndex={0}
        aria-label="Value over time"
        aria-valuemin={0}
        aria-valuemax={lastPly}
        aria-valuenow={ply}
        aria-valuetext={`Move ${ply} of ${lastPly}. With perfect play: ${OUTLOOKS[current]}`}
        onPointerDown={(event) =>
          event.button === 0 && event.currentTarget.setPointerCapture(event.pointerId)
        }
        onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && seek(event)}
        onPointerUp={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && seek(event)}
        className="relative flex-1 cursor-pointer touch-pan-y rounded-sm select-none"
      >
        {graded.opening.length > 0 && (
          <div
            style={{ width: `${xOf(graded.opening.length, lastPly)}%` }}
            className="@container absolute inset-y-0 rounded-sm bg-sunken"
          >
            <span className="caption absolute bottom-4.5 left-1.5 font-normal @max-[3.75rem]:hidden">
              opening
            </span>
          </div>
        )}
        <Plot values={values} lastPly={lastPly} />
        <div
          data-unsaved
          style={{ left: `${xOf(ply, lastPly)}%` }}
          className="absolute inset-y-0 -ml-px w-0.5 bg-accent"
        />
        <div
          data-unsaved
          style={placeOf(ply, current)}
          className="absolute size-2.5 -translate-1/2 rounded-full bg-accent"
        />
        {[...values.entries()].map(([at, value]) => {
          const moveError = moveErrorAt(graded, at - 1);
          return (
            moveError && (
              <div key={at} style={placeOf(at, value)} className="absolute -translate-1/2">
                <MoveErrorMark moveError={moveError} className="size-4.5" />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}

function Axis({ current }: { current: Value }): ReactNode {
  return (
    <div aria-hidden className="relative w-11 text-xs whitespace-nowrap">
      {valueSchema.options.map((value) => (
        <span
          key={value}
          style={{ top: `${LEVELS[value]}%` }}
          className={`absolute -translate-y-1/2 ${value === current ? 'font-semibold' : 'text-muted'}`}
        >
          {OUTLOOKS[value]}
        </span>
      ))}
    </div>
  );
}

function Plot({ values, lastPly }: { values: Value[]; lastPly: number }): ReactNode {
  const id = useId();
  return (
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true" className="absolute size-full">
      <linearGradient id={id} gradientUnits="userSpaceOnUse" x2={0} y2={100}>
        <stop offset={0.5} stopColor="var(--color-x)" />
        <stop offset={0.5} stopColor="var(--color-o)" />
      </linearGradient>
      <polygon points={areaOf(values, lastPly)} fill={`url(#${id})`} opacity={0.55} />
      <path d={`M0 ${LEVELS.draw}H100`} vectorEffect="non-scaling-stroke" className="stroke-edge" />
      <polyline
        points={lineOf(values, lastPly)}
        vectorEffect="non-scaling-stroke"
        strokeWidth={1.5}
        strokeLinejoin="round"
        className="fill-none stroke-ink/70"
      />
    </svg>
  );
}
