import { type ReactNode, useRef } from 'react';
import { TextButton } from '../ui/controls.tsx';
import { IconButton } from '../ui/icon.tsx';
import { svgOf } from './svg-of.ts';
import { textUrl } from './text-url.ts';

interface SavableFigureProps {
  /** Heads the saved figure, and names its file. */
  title: string;
  /** What a reader needs to understand the figure away from its page. Only the saved figure shows it. */
  caption: string;
  /** Puts the button beside the figure, instead of on a row below it. */
  isCompact?: boolean;
  children: ReactNode;
}

/** A figure with a button that saves it as SVG. Elements with the attribute `data-unsaved` are left out. */
export function SavableFigure({ title, caption, isCompact, children }: SavableFigureProps): ReactNode {
  const figure = useRef<HTMLDivElement>(null);
  const save = (): void => {
    if (!figure.current) return;
    const link = document.createElement('a');
    link.href = textUrl(capture(figure.current, title), 'image/svg+xml');
    link.download = `${title.toLowerCase().replace(/[^a-z0-9]+/g, '-')}.svg`;
    link.click();
  };
  const label = `Save as SVG: ${title}`;
  const savedOnly = `hidden py-3 in-data-saving:block ${isCompact ? '' : 'px-4'}`;
  return (
    <div className={`flex min-w-0 ${isCompact ? 'items-center gap-1' : 'flex-col'}`}>
      <div ref={figure} className={`min-w-0 grow ${isCompact ? 'data-saving:px-4' : ''}`}>
        <p className={`${savedOnly} font-semibold`}>{title}</p>
        {children}
        {/* The margin leaves room for a wider font in the program that opens the file. */}
        <p className={`${savedOnly} mr-[10%] text-xs text-muted`}>{caption}</p>
      </div>
      {isCompact ? (
        <IconButton icon="download" label={label} onClick={save} className="-mr-2 print:hidden" />
      ) : (
        <TextButton
          aria-label={label}
          onClick={save}
          className="mx-4 mb-1.5 self-end py-1 text-xs print:hidden"
        >
          Save as SVG
        </TextButton>
      )}
    </div>
  );
}

/** Copies the figure with its title and caption, in light colours. The page is restored before the browser paints it. */
function capture(figure: HTMLElement, title: string): string {
  const page = document.documentElement.dataset;
  const { theme } = page;
  page.theme = 'light';
  figure.toggleAttribute('data-saving', true);
  try {
    return svgOf(figure, title);
  } finally {
    figure.toggleAttribute('data-saving', false);
    page.theme = theme;
  }
}
