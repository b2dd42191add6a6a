import { useRouter } from '@tanstack/react-router';
import { useEffect, useRef } from 'react';
import { useSession } from '../client/queries.ts';
import { queryClient } from '../client/query-client.ts';
import { connection } from '../live/live.ts';

/** Tells other tabs about a sign-out. A hidden tab has no open event stream, so it would not notice otherwise. */
const tabs = new BroadcastChannel('agora.session');
tabs.onmessage = () => void queryClient.invalidateQueries({ queryKey: ['session'] });

/** When the session ends, clears all cached data. Then opens the sign-in page, unless the user signed out in this tab. */
export function useSessionEnd(isSigningOut: boolean): void {
  const router = useRouter();
  const isOperator = useSession().data?.operator;
  const wasOperator = useRef(isOperator);
  useEffect(() => {
    const hasEnded = wasOperator.current === true && isOperator === false;
    const hasBegun = wasOperator.current === false && isOperator === true;
    wasOperator.current = isOperator;
    // Reopen the event stream with the new cookie, so that the gateway closes the stream when the session ends.
    if (hasBegun && !document.hidden) connection.wake();
    if (!hasEnded) return;
    void queryClient.resetQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'session' });
    if (isSigningOut) tabs.postMessage('ended');
    else void router.navigate({ to: '/sign-in', search: { next: router.state.location.href } });
  }, [router, isOperator, isSigningOut]);
}
