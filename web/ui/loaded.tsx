import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { hasStatus, isTransientApiError } from '#contracts';
import { Button } from './controls.tsx';
import { Notice, Placeholder } from './notice.tsx';
import { SignInLink } from './sign-in-link.tsx';

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** The name of the data, as in "Could not load the roster". */
  what: string;
  skeleton?: ReactNode;
  /** Shown instead of the children when the data is an array, or a page of a list, with no items. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** Shows a query's loading and error states. Data that was loaded earlier stays visible when a refresh fails. */
export function Loaded<Data>({ query, what, skeleton, empty, children }: LoadedProps<Data>): ReactNode {
  const error = useLatestError(query);
  if (query.data !== undefined) return empty && hasNoItems(query.data) ? empty : children(query.data);
  if (!error) {
    return (
      <div role="status" aria-label={`Loading ${what}`} className="motion-safe:animate-pulse">
        {skeleton ?? <Skeleton />}
      </div>
    );
  }
  const retry = <Button onClick={() => void query.refetch()}>Try again</Button>;
  return (
    <div role="alert">
      <Placeholder
        icon="alert"
        title={`Could not load ${what}`}
        action={hasStatus(error, 401) ? <SignInLink /> : retry}
      >
        {error.message} {isTransientApiError(error) && 'This page keeps trying.'}
      </Placeholder>
    </div>
  );
}

function hasNoItems(data: unknown): boolean {
  const items = data instanceof Object && 'items' in data ? data.items : data;
  return Array.isArray(items) && items.length === 0;
}

/** Warns that the data on the page could not be refreshed. */
export function StaleNotice({ query }: { query: UseQueryResult }): ReactNode {
  return query.isRefetchError && <Notice tone="warn">This may be out of date. {query.error.message}</Notice>;
}

export function Skeleton(): ReactNode {
  return (
    <div className="space-y-3 p-4">
      <div className="h-9 rounded-lg bg-sunken" />
      <div className="h-9 rounded-lg bg-sunken" />
      <div className="h-9 w-2/3 rounded-lg bg-sunken" />
    </div>
  );
}

/** The query's latest error. React Query clears `error` during a retry, which would make the error message blink. */
export function useLatestError({ error, errorUpdateCount }: UseQueryResult): Error | null {
  const [last, setLast] = useState(error);
  if (error && error !== last) setLast(error);
  return errorUpdateCount > 0 ? (error ?? last) : null;
}
