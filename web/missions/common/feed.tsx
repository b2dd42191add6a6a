import type { ReactNode } from 'react';
import type { Feed } from '../../client/missions.ts';
import { Button } from '../../ui/controls.tsx';
import { Loaded } from '../../ui/loaded.tsx';

interface FeedViewProps<Item> {
  feed: Feed<Item>;
  what: string;
  empty: ReactNode;
  /** The "Show older" button is at the bottom of the list, unless this is `top`. */
  olderAt?: 'top';
  children: (items: Item[]) => ReactNode;
}

export function FeedView<Item>({ feed, what, empty, olderAt, children }: FeedViewProps<Item>): ReactNode {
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
    <Loaded query={query} what={what} empty={empty}>
      {({ items }) => (
        <>
          {olderAt === 'top' && older}
          {children(items)}
          {olderAt !== 'top' && older}
        </>
      )}
    </Loaded>
  );
}
