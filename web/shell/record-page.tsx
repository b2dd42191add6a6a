/** The parts that the pages of a match, a run and a mission share. */

import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { hasStatus } from '#contracts';
import { formatDate } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { type Status, StatusBadge } from '../ui/status-badge.tsx';
import { ErrorPage } from './fallback-pages.tsx';

type Kind = 'Match' | 'Tournament' | 'Exam' | 'Comparison' | 'Mission';

const FIGURES_THEN_PANEL = (
  <div className="space-y-5 pt-19">
    <div className="card h-28" />
    <div className="card h-72" />
  </div>
);

interface RecordPageProps<Data> {
  kind: Kind;
  /** The record's id from the URL, or undefined if that is malformed. */
  id: string | undefined;
  useRecord: (id: string) => UseQueryResult<Data>;
  skeleton?: ReactNode;
  children: (data: Data, query: UseQueryResult<Data>) => ReactNode;
}

/** Loads the record with this id, and shows its children or "not found". Another id resets the children's state. */
export function RecordPage<Data>({ id, ...page }: RecordPageProps<Data>): ReactNode {
  return id ? <LoadedRecord key={id} id={id} {...page} /> : <NoSuchRecord kind={page.kind} />;
}

function LoadedRecord<Data>(props: RecordPageProps<Data> & { id: string }): ReactNode {
  const { kind, id, useRecord, skeleton = FIGURES_THEN_PANEL, children } = props;
  const query = useRecord(id);
  if (hasStatus(query.error, 404)) return <NoSuchRecord kind={kind} />;
  return (
    <Loaded query={query} what={`the ${kind.toLowerCase()}`} skeleton={skeleton}>
      {(data) => children(data, query)}
    </Loaded>
  );
}

function NoSuchRecord({ kind }: { kind: Kind }): ReactNode {
  return (
    <ErrorPage title={`${kind} not found`}>
      This arena has no {kind.toLowerCase()} with that id. The link may be cut short.
    </ErrorPage>
  );
}

interface BylineProps {
  since: string;
  facts: (string | false | null)[];
  status?: Status;
  children?: ReactNode;
}

/** The line under a page's title, with the start date, a few facts and the status. */
export function Byline({ since, facts, status, children }: BylineProps): ReactNode {
  return (
    <div className="flex min-h-5.5 flex-wrap items-center gap-x-2 gap-y-1">
      <span className="min-w-0 wrap-anywhere">
        <time dateTime={since}>{formatDate(since)}</time>
        {facts.map((fact) => fact && ` · ${fact}`)}
      </span>
      {status && (
        <span role="status" className="flex">
          <StatusBadge status={status} />
        </span>
      )}
      {children}
    </div>
  );
}
