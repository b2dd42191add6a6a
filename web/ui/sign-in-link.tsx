import { Link, useLocation } from '@tanstack/react-router';
import type { ComponentProps, ReactNode } from 'react';
import { useSession } from '../client/queries.ts';

/** Links to the sign-in page, which returns to the current page afterwards. */
export function SignInLink({ className = 'button', children = 'Sign in' }: ComponentProps<'a'>): ReactNode {
  const { href, pathname, search } = useLocation();
  const next = pathname === '/sign-in' ? search.next : href;
  return (
    <Link to="/sign-in" search={{ next }} className={className}>
      {children}
    </Link>
  );
}

export function useNeedsSignIn(): boolean {
  return useSession().data?.operator === false;
}
