import type { ReactNode } from 'react';

export function GroupsNote({ groups, className = '' }: { groups: number; className?: string }): ReactNode {
  if (groups < 2) return null;
  return (
    <p className={`text-muted ${className}`}>
      These {groups} groups have never met, so a rating in one says nothing about a rating in another. A rated
      match between two groups joins them.
    </p>
  );
}
