import type { ReactNode } from 'react';
import { anchorNoteOf, OWN_TABLE_NOTE, type Rating } from '#contracts';

export function GroupsNote({ groups, className = '' }: { groups: number; className?: string }): ReactNode {
  if (groups < 2) return null;
  return (
    <p className={`text-muted ${className}`}>
      These {groups} groups have never met, so a rating in one says nothing about a rating in another. A rated
      match between two groups joins them.
    </p>
  );
}

export function OwnTableNote({ ratings, className }: { ratings: Rating[]; className: string }): ReactNode {
  if (!ratings.some(({ own_table_only }) => own_table_only)) return null;
  return <p className={`text-muted ${className}`}>{OWN_TABLE_NOTE}</p>;
}

export function AnchorNote({ ratings }: { ratings: Rating[] }): ReactNode {
  const note = anchorNoteOf(ratings);
  return note && <p className="text-muted wrap-anywhere">{note}</p>;
}
