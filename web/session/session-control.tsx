import { type ReactNode, useEffect } from 'react';
import { useSignOut } from '../client/mutations.ts';
import { useSession } from '../client/queries.ts';
import { Button } from '../ui/controls.tsx';
import { SignInLink } from '../ui/sign-in-link.tsx';
import { useSessionEnd } from './use-session-end.ts';

export function SessionControl(): ReactNode {
  const session = useSession().data;
  const signOut = useSignOut();
  const { reset } = signOut;
  useSessionEnd(signOut.isPending || signOut.isSuccess);
  // Forget an earlier sign-out on signing in, so that a session that later expires is not taken for a sign-out.
  useEffect(() => (session?.operator ? reset() : undefined), [session?.operator, reset]);
  if (!session?.token_required) return null;
  if (!session.operator) return <SignInLink className="button max-sm:px-2" />;
  return (
    <Button title={signOut.error?.message} className="max-sm:px-2" onClick={() => signOut.mutate()}>
      {signOut.isError ? 'Retry sign-out' : 'Sign out'}
    </Button>
  );
}
