import type { ReactNode } from 'react';
import { useSignOut } from '../client/mutations.ts';
import { useSession } from '../client/queries.ts';
import { SignInLink } from './sign-in-link.tsx';

export function SessionControl(): ReactNode {
  const session = useSession().data;
  const signOut = useSignOut();
  if (!session?.token_required) return null;
  if (!session.operator) return <SignInLink className="button max-sm:px-2" />;
  return (
    <button
      type="button"
      title={signOut.error?.message}
      className="button max-sm:px-2"
      onClick={() => signOut.mutate()}
    >
      {signOut.isError ? 'Retry sign-out' : 'Sign out'}
    </button>
  );
}
