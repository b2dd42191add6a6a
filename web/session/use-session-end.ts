import { useRouter } from '@tanstack/react-router';
import { useEffect, useRef } from 'react';
import { useSession } from '../client/queries.ts';
import { queryClient } from '../client/query-client.ts';
import { connection } from '../live/live.ts';

/** A hidden tab holds no stream whose closing would tell it. */
const tabs = new BroadcastChannel('agora.session');
tabs.onmessage = () => void queryClient.invalidateQueries({ queryKey: ['session'] });

/** When the session ends, drops all that was fetched with it. Unless this tab signed out, it goes to the sign-in. */
export function useSessionEnd(isSigningOut: boolean): void {
  const router = useRouter();
  const isOperator = useSession().data?.operator;
  const wasOperator = useRef(isOperator);
  useEffect(() => {
    const hasEnded = wasOperator.current === true && isOperator === false;
    const hasBegun = wasOperator.current === false && isOperator === true;
    wasOperator.current = isOperator;
    // The stream is opened again with the new cookie, so that it closes with the session.
    if (hasBegun && !document.hidden) connection.wake();
    if (!hasEnded) return;
    void queryClient.resetQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'session' });
    if (isSigningOut) tabs.postMessage('ended');
    else void router.navigate({ to: '/sign-in', search: { next: router.state.location.href } });
  }, [router, isOperator, isSigningOut]);
}
