import type { ReactNode } from 'react';
import { OWN_TABLE_NOTE, type Rating } from '#contracts';

export function OwnTableNote({ ratings, className }: { ratings: Rating[]; className: string }): ReactNode {
  if (!ratings.some(({ own_table_only }) => own_table_only)) return null;
  return <p className={`text-muted ${className}`}>{OWN_TABLE_NOTE}</p>;
}
