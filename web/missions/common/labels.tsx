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

/** Renders the parts of a message that are between backticks as code. */
export function TextWithCode({ text }: { text: string }): ReactNode {
  return [...text.matchAll(/`([^`]+)`|[^`]+|`/g)].map((part) =>
    part[1] ? <code key={part.index}>{part[1]}</code> : part[0],
  );
}
