import type { ReactNode } from 'react';
import type { Feed } from '../../client/missions.ts';
import { Button } from '../../ui/controls.tsx';
import { Loaded } from '../../ui/loaded.tsx';

interface FeedViewProps<Item> {
  feed: Feed<Item>;
  what: string;
  empty: ReactNode;
  /** The end of the list at which the "Show older" button appears. */
  olderAt?: 'top' | 'bottom';
  children: (items: Item[]) => ReactNode;
}

export function FeedView<Item>({
  feed,
  what,
  empty,
  olderAt = 'bottom',
  children,
}: FeedViewProps<Item>): ReactNode {
  const { query, showOlder } = feed;
  const older = query.data?.nextCursor && (
    <p className="p-3 text-center text-xs text-muted">
      {showOlder ? (
        <Button className="text-sm text-ink" onClick={() => query.isPlaceholderData || showOlder()}>
          {query.isPlaceholderData ? 'Loading…' : 'Show older'}
        </Button>
      ) : (
        'Older items are available through the API.'
      )}
    </p>
  );
  return (
    <Loaded query={query} what={what}>
      {({ items }) =>
        items.length === 0 ? (
          empty
        ) : (
          <>
            {olderAt === 'top' && older}
            {children(items)}
            {olderAt === 'bottom' && older}
          </>
        )
      }
    </Loaded>
  );
}
