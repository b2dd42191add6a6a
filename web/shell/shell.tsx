import { Link, Outlet, useLocation, useRouter } from '@tanstack/react-router';
import { type ReactNode, useEffect, useRef } from 'react';
import { useConnectionStatus } from '../live/live.ts';
import { SessionControl } from '../session/session-control.tsx';
import { Pulse } from '../ui/badge.tsx';
import { Button } from '../ui/controls.tsx';
import { IconButton } from '../ui/icon.tsx';
import { switchTheme } from './theme.ts';

const SECTIONS = [
  { to: '/', label: 'Arena' },
  { to: '/tournaments', label: 'Tournaments' },
  { to: '/exams', label: 'Exams' },
  { to: '/leaderboard', label: 'Leaderboard' },
  { to: '/history', label: 'History' },
  { to: '/roster', label: 'Roster' },
  { to: '/missions', label: 'Missions' },
  { to: '/rooms', label: 'Rooms' },
  { to: '/system', label: 'System' },
] as const;

export function Shell(): ReactNode {
  const router = useRouter();
  const isOnComparisons = useLocation({ select: ({ pathname }) => pathname.startsWith('/comparisons') });
  const main = useRef<HTMLElement>(null);
  const focusMain = (): void => main.current?.focus({ preventScroll: true });
  // Navigation does not reload the page, so move the focus to tell keyboard and screen reader users that the page changed.
  useEffect(() =>
    router.subscribe('onResolved', ({ fromLocation, pathChanged }) => {
      if (fromLocation && pathChanged && !main.current?.contains(document.activeElement)) focusMain();
    }),
  );
  return (
    <>
      <Button onClick={focusMain} className="absolute top-2 left-2 z-20 not-focus:-translate-y-16">
        Skip to content
      </Button>
      <header className="border-b border-line bg-surface">
        <div className="mx-auto flex max-w-6xl flex-wrap items-center justify-between gap-x-6 px-4 max-lg:pt-2 sm:px-6">
          <Link
            to="/"
            className="flex shrink-0 items-center gap-2.5 rounded-md text-base font-semibold tracking-tight"
          >
            <img src="/favicon.svg" alt="" className="size-7" />
            Agora
          </Link>
          <nav
            aria-label="Sections"
            className="flex min-w-0 grow flex-wrap max-lg:order-last max-lg:-mx-2 max-lg:basis-[calc(100%+1rem)] max-sm:grid max-sm:grid-cols-[repeat(5,auto)] max-sm:text-[13px] max-[22rem]:grid-cols-[repeat(3,auto)] max-sm:justify-between max-sm:justify-items-start max-sm:px-1"
          >
            {SECTIONS.map(({ to, label }) => (
              <Link
                key={to}
                to={to}
                aria-current={to === '/exams' && isOnComparisons ? 'page' : undefined}
                activeOptions={{ includeSearch: false }}
                className="flex h-9 items-center border-y-2 border-transparent px-1 font-medium text-muted -outline-offset-4 hover:text-ink aria-[current=page]:border-b-accent aria-[current=page]:text-ink sm:h-11 sm:px-2 lg:h-14 xl:px-3"
              >
                {label}
              </Link>
            ))}
          </nav>
          <div className="flex items-center gap-1 sm:gap-2">
            <IconButton icon="contrast" label="Switch between light and dark" onClick={switchTheme} />
            <SessionControl />
          </div>
        </div>
      </header>
      <main ref={main} tabIndex={-1} className="mx-auto max-w-6xl px-4 pt-6 pb-16 outline-none sm:px-6">
        <Outlet />
      </main>
      <ReconnectingToast />
    </>
  );
}

function ReconnectingToast(): ReactNode {
  const status = useConnectionStatus();
  return (
    <div role="status" className="pointer-events-none fixed inset-x-0 bottom-5 z-10 flex justify-center">
      {status === 'reconnecting' && (
        <p className="flex items-center gap-2.5 rounded-full bg-ink px-4 py-2 font-medium text-page shadow-lg">
          <Pulse />
          Connection lost. Reconnecting…
        </p>
      )}
    </div>
  );
}
