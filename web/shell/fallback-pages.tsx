import { type ErrorComponentProps, Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/links.tsx';
import { useTitle } from '../ui/page.tsx';

export function ErrorPage({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useTitle(title);
  return (
    <div className="mx-auto max-w-md py-20 text-center">
      <h1 className="text-2xl font-semibold tracking-tight">{title}</h1>
      <p className="mt-2 text-balance text-muted wrap-anywhere">{children}</p>
      <div className="mt-6 flex justify-center gap-2">
        <Link to="/" className="button button-primary">
          Go to the arena
        </Link>
        <ButtonLink to="/history">Browse history</ButtonLink>
      </div>
    </div>
  );
}

export function NotFoundPage(): ReactNode {
  return <ErrorPage title="Page not found">There is no page at this address.</ErrorPage>;
}

export function CrashPage({ error }: ErrorComponentProps): ReactNode {
  return <ErrorPage title="This page failed">Reloading may help. The cause was: {String(error)}</ErrorPage>;
}
