import type { ReactNode } from 'react';
import { useReveal } from '../../ui/hooks.ts';

interface SplitProps {
  list: ReactNode;
  /** What is selected in the list, if anything. */
  selected: string | undefined;
  children: ReactNode;
}

/** A list with the selected item's details beside it, or below it on a narrow screen. */
export function Split({ list, selected, children }: SplitProps): ReactNode {
  const detail = useReveal(selected);
  return (
    <div className="grid grid-cols-1 md:h-136 md:grid-cols-[19rem_minmax(0,1fr)] lg:grid-cols-[23rem_minmax(0,1fr)]">
      <div className="relative overflow-y-auto border-line max-md:max-h-112 max-md:border-b-4 md:border-r">
        {list}
      </div>
      <div key={selected} className="relative overflow-y-auto max-md:max-h-[85dvh]" ref={detail}>
        {children}
      </div>
    </div>
  );
}
