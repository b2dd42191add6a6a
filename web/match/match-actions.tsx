import { type ReactNode, useState } from 'react';
import { useCancelMatch } from '../client/mutations.ts';
import { useRoster } from '../client/queries.ts';
import type { LiveMatch } from '../live/live-match.ts';
import { useStartAndOpenMatch } from '../start/use-start-match.ts';
import { Button } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { ErrorRow } from '../ui/notice.tsx';
import { SignInLink, useNeedsSignIn } from '../ui/sign-in-link.tsx';
import { rematchSettingsOf } from './rematch.ts';
import { VoidButton } from './void-button.tsx';

export function MatchActions({ match }: { match: LiveMatch }): ReactNode {
  const isLive = match.status === 'playing';
  if (useNeedsSignIn())
    return <SignInLink>{isLive ? 'Sign in to cancel' : 'Sign in for a rematch'}</SignInLink>;
  return isLive ? <Cancel id={match.id} /> : <Rematch match={match} />;
}

function Cancel({ id }: { id: string }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const cancel = useCancelMatch(id);
  return (
    <Actions error={cancel.error}>
      {isAsking && (
        <Button disabled={cancel.isPending} className="border-bad text-bad" onClick={() => cancel.mutate()}>
          End it with no winner
        </Button>
      )}
      <Button aria-expanded={isAsking} onClick={() => setAsking(!isAsking)}>
        {isAsking ? 'Keep playing' : 'Cancel match'}
      </Button>
    </Actions>
  );
}

function Rematch({ match }: { match: LiveMatch }): ReactNode {
  const launch = useStartAndOpenMatch();
  const terms = rematchSettingsOf(match, useRoster().data ?? []);
  const start = (agent_a: string, agent_b: string): void => launch.mutate({ agent_a, agent_b, ...terms });
  return (
    <Actions error={launch.error}>
      <Button disabled={launch.isPending} onClick={() => start(match.agent_a, match.agent_b)}>
        <Icon name="again" />
        Rematch
      </Button>
      <Button disabled={launch.isPending} onClick={() => start(match.agent_b, match.agent_a)}>
        <Icon name="swap" />
        Swap and rematch
      </Button>
      <VoidButton id={match.id} kind="match" voided={match.voided ?? false} />
    </Actions>
  );
}

function Actions({ error, children }: { error: Error | null; children: ReactNode }): ReactNode {
  return (
    <>
      <div className="flex flex-wrap gap-2">{children}</div>
      <ErrorRow message={error?.message} />
    </>
  );
}
