import type { ReactNode } from 'react';
import { formatDate } from '../../ui/format.ts';
import { formatTimestamp } from './wording.ts';

export function Timestamp({ at }: { at: string }): ReactNode {
  return (
    <time
      dateTime={at}
      title={formatDate(at)}
      className="shrink-0 text-xs font-normal text-muted tabular-nums"
    >
      {formatTimestamp(at)}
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

/** Renders the parts of a message that are between backticks as code. */
export function TextWithCode({ text }: { text: string }): ReactNode {
  return [...text.matchAll(/`([^`]+)`|[^`]+|`/g)].map((part) =>
    part[1] ? <code key={part.index}>{part[1]}</code> : part[0],
  );
}
