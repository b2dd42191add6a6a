import { type ReactNode, useEffect } from 'react';
import { useRegionName } from './region-name.ts';

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Agora`;
  }, [title]);
}

interface PageProps {
  title: string;
  summary: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, summary, actions, children }: PageProps): ReactNode {
  useTitle(title);
  return (
    <div className="space-y-5">
      <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <div className="min-w-0">
          <h1 className="text-2xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          <div className="mt-1 text-muted">{summary}</div>
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}

interface PanelProps {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, aside, children }: PanelProps): ReactNode {
  return (
    <section aria-label={useRegionName(title)} className="card min-w-0 overflow-hidden">
      <div className="flex h-11 items-center justify-between gap-3 border-b border-line px-4">
        <h2 className="shrink-0 font-semibold">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
