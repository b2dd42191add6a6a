import type { ReactNode } from 'react';
import { ButtonLink } from './links.tsx';

interface RowsProps<Item> {
  items: readonly Item[];
  keyOf: (item: Item) => string;
  renderRow: (item: Item) => ReactNode;
}

export function Rows<Item>({ items, keyOf, renderRow }: RowsProps<Item>): ReactNode {
  return (
    <ul className="divide-y divide-line">
      {items.map((item) => (
        <li key={keyOf(item)}>{renderRow(item)}</li>
      ))}
    </ul>
  );
}

interface PagingProps {
  cursor?: string;
  nextCursor?: string | null;
  labels?: [first: string, next: string];
  /** The id of the element to scroll to, instead of the top of the page. */
  hash?: string;
}

/** Links to the first page of a list and to the next. They change the URL's `cursor`, and keep its other parameters. */
export function Paging({ cursor, nextCursor, labels = ['Newest', 'Older'], hash }: PagingProps): ReactNode {
  if (!cursor && !nextCursor) return null;
  const linkTo = (label: string, to: string | undefined): ReactNode => (
    <ButtonLink
      to="."
      hash={hash}
      search={(search) => ({ ...search, cursor: to })}
      activeOptions={{ explicitUndefined: true }}
    >
      {label}
    </ButtonLink>
  );
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2 border-t border-line px-4 py-2.5">
      {cursor && linkTo(labels[0], undefined)}
      {nextCursor && linkTo(labels[1], nextCursor)}
    </nav>
  );
}
