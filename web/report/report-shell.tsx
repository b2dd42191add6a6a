import { Outlet } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { switchTheme } from '../shell/theme.ts';
import { formatDate } from '../ui/format.ts';
import { IconButton } from '../ui/icon.tsx';
import { ButtonLink, TextLink } from '../ui/links.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { replays, report } from './records.ts';

export function ReportShell(): ReactNode {
  return (
    <>
      <header className="border-b border-line bg-surface print:hidden">
        <div className="mx-auto flex h-14 max-w-6xl items-center gap-5 px-4 sm:px-6">
          <span className="text-base font-semibold tracking-tight">Agora report</span>
          <nav aria-label="Sections" className="flex grow gap-4">
            <TextLink to="/">Results</TextLink>
            {replays.length > 0 && <TextLink to="/history">Replays</TextLink>}
          </nav>
          <IconButton icon="contrast" label="Switch between light and dark" onClick={switchTheme} />
        </div>
      </header>
      <main className="mx-auto max-w-6xl px-4 pt-6 sm:px-6 print:p-0 print:[zoom:0.68]">
        <Outlet />
      </main>
      <footer className="mx-auto max-w-6xl px-4 py-8 text-xs text-muted sm:px-6 print:px-0">
        Written by Agora on <time dateTime={report.created_at}>{formatDate(report.created_at)}</time>,{' '}
        {report.has_replies ? 'with' : 'without'} prompts, replies and private configuration. This file makes
        no network requests.
      </footer>
    </>
  );
}

export function NotInReport(): ReactNode {
  return (
    <Placeholder title="Not in this report" action={<ButtonLink to="/">Go to the results</ButtonLink>}>
      This report has nothing at this address.
    </Placeholder>
  );
}
