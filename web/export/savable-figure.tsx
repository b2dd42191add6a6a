import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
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
  const [isSaving, setSaving] = useState(false);
  // The title and caption are added, copied and removed again before the browser paints.
  const save = (): void => {
    flushSync(() => setSaving(true));
    setSaving(false);
    if (figure.current) download(figure.current, title);
  };
  const label = `Save as SVG: ${title}`;
  const padding = isCompact ? 'py-3' : 'px-4 py-3';
  return (
    <div className={`flex min-w-0 ${isCompact ? 'items-center gap-1' : 'flex-col'}`}>
      <div
        ref={figure}
        data-saving={isSaving || undefined}
        className={`min-w-0 grow ${isCompact ? 'data-saving:px-4' : ''}`}
      >
        {isSaving && <p className={`${padding} font-semibold`}>{title}</p>}
        {children}
        {/* The margin leaves room for a wider font in the program that opens the file. */}
        {isSaving && <p className={`${padding} mr-[10%] text-xs text-muted`}>{caption}</p>}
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

/** Saves the figure in light colours, whatever the page's theme is. */
function download(figure: HTMLElement, title: string): void {
  const page = document.documentElement.dataset;
  const { theme } = page;
  page.theme = 'light';
  const link = document.createElement('a');
  link.href = textUrl(svgOf(figure, title), 'image/svg+xml');
  page.theme = theme;
  link.download = `${title
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/-$/, '')}.svg`;
  link.click();
}
