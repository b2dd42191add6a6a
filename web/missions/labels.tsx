import type { ReactNode } from 'react';
import { formatDate } from '../ui/format.ts';
import { formatMoment } from './wording.ts';

export function Moment({ at }: { at: string }): ReactNode {
  return (
    <time
      dateTime={at}
      title={formatDate(at)}
      className="shrink-0 text-xs font-normal text-muted tabular-nums"
    >
      {formatMoment(at)}
    </time>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="flex flex-wrap gap-x-8 gap-y-3">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name} className="min-w-0">
              <dt className="caption">{name}</dt>
              <dd className="mt-0.5 tabular-nums wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** Agora's own messages put commands between backticks. */
export function Remedy({ text }: { text: string }): ReactNode {
  return [...text.matchAll(/`([^`]+)`|[^`]+|`/g)].map((part) =>
    part[1] ? <code key={part.index}>{part[1]}</code> : part[0],
  );
}
