import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';

interface RowsProps<Item> {
  items: readonly Item[];
  keyOf: (item: Item) => string;
  children: (item: Item) => ReactNode;
}

export function Rows<Item>({ items, keyOf, children }: RowsProps<Item>): ReactNode {
  return (
    <ul className="divide-y divide-line">
      {items.map((item) => (
        <li key={keyOf(item)}>{children(item)}</li>
      ))}
    </ul>
  );
}

interface PagingProps {
  cursor: string | undefined;
  nextCursor: string | null | undefined;
}

/** Links to the newest and to older items. They change the URL's `cursor`, and keep its other parameters. */
export function Paging({ cursor, nextCursor }: PagingProps): ReactNode {
  if (!cursor && !nextCursor) return null;
  const linkTo = (label: string, to: string | undefined): ReactNode => (
    <Link
      to="."
      search={(search) => ({ ...search, cursor: to })}
      activeOptions={{ explicitUndefined: true }}
      className="button"
    >
      {label}
    </Link>
  );
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2 border-t border-line px-4 py-2.5">
      {cursor && linkTo('Newest', undefined)}
      {nextCursor && linkTo('Older', nextCursor)}
    </nav>
  );
}
