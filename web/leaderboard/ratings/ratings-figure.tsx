import type { ReactNode } from 'react';
import { anchorNoteOf, hasCostBound, LOWER_BOUND_NOTE, OWN_TABLE_NOTE, type Rating } from '#contracts';
import { SavableFigure } from '../../export/savable-figure.tsx';

/** Makes a table or list of ratings savable, with the notes that its numbers need. */
export function RatingsFigure({ entries, children }: { entries: Rating[]; children: ReactNode }): ReactNode {
  const notes = [
    'Bradley–Terry ratings on the Elo scale. Bars are 95% intervals.',
    anchorNoteOf(entries),
    entries.some(({ provisional }) => provisional) && 'A hollow dot is provisional: too few distinct games.',
    entries.some(hasCostBound) && LOWER_BOUND_NOTE,
    entries.some(({ own_table_only }) => own_table_only) && OWN_TABLE_NOTE,
  ];
  return (
    <SavableFigure title="Ratings" caption={notes.filter(Boolean).join(' ')}>
      {children}
    </SavableFigure>
  );
}
