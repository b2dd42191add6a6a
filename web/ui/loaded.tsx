import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { hasStatus, isTransientApiError } from '#contracts';
import { SignInLink } from '../session/sign-in-link.tsx';
import { Button } from './controls.tsx';
import { Notice, Placeholder } from './notice.tsx';

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** As in "Could not load the roster". */
  what: string;
  skeleton?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** A query's loading and error states. What was once loaded stays on show through a failure. */
export function Loaded<Data>({
  query,
  what,
  skeleton = <Skeleton />,
  children,
}: LoadedProps<Data>): ReactNode {
  const error = useLastingError(query);
  if (query.data !== undefined) return children(query.data);
  if (!error) {
    return (
      <div role="status" aria-label={`Loading ${what}`} className="motion-safe:animate-pulse">
        {skeleton}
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

/** Says that what is on show could not be refreshed. */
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

/** A query forgets its error while it tries again, which would make the page blink. */
export function useLastingError({ error, errorUpdateCount }: UseQueryResult): Error | null {
  const [last, setLast] = useState(error);
  if (error && error !== last) setLast(error);
  return errorUpdateCount > 0 ? (error ?? last) : null;
}
