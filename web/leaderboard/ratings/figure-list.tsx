import type { ReactNode } from 'react';
import type { Rating } from '#contracts';
import { ALL_FIGURES, type Figure, NONE, UNKNOWN } from './figures.ts';

export function FigureValue({ figure, rating }: { figure: Figure; rating: Rating }): ReactNode {
  const value = figure.value(rating);
  if (Array.isArray(value)) {
    return value.map((line) => (
      <span key={line} className="block text-xs">
        {line}
      </span>
    ));
  }
  const note = figure.note?.(rating);
  return (
    <>
      <span className={value === UNKNOWN || value === NONE ? 'font-normal text-muted' : undefined}>
        {value}
      </span>
      {note && (
        <span className="block text-xs font-normal text-muted [white-space-collapse:preserve-breaks]">
          {note}
        </span>
      )}
    </>
  );
}

/** Every figure with its name, for layouts that are too narrow for the table. */
export function FigureList({ rating, className }: { rating: Rating; className: string }): ReactNode {
  return (
    <dl className={`grid grid-cols-3 gap-x-3 tabular-nums ${className}`}>
      {ALL_FIGURES.map((figure) => (
        <div key={figure.name}>
          <dt title={figure.meaning} className="text-xs font-normal text-muted">
            {figure.name}
          </dt>
          <dd className="mt-0.5">
            <FigureValue figure={figure} rating={rating} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
