/** Buttons that start a match or a tournament in one click. They use only built-in bots, which cost nothing. */
import { useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { TournamentRequest } from '#contracts';
import { useStartTournament } from '../client/tournaments.ts';
import { Button } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { ErrorRow } from '../ui/notice.tsx';
import { SignInLink, useNeedsSignIn } from '../ui/sign-in-link.tsx';
import { useStartAndOpenMatch } from './use-start-match.ts';

/** Enough pairs for 20 games a bot, at which a rating stops being provisional. */
const BOTS_ROUND_ROBIN: TournamentRequest = {
  agents: ['minimax', 'greedy', 'random'],
  format: 'round_robin',
  pairs: 5,
};

export function QuickMatch(): ReactNode {
  const launch = useStartAndOpenMatch();
  return (
    <QuickStart command={launch} onClick={() => launch.mutate({ agent_a: 'minimax', agent_b: 'greedy' })}>
      Watch two bots play
    </QuickStart>
  );
}

export function QuickChallenge(): ReactNode {
  const launch = useStartAndOpenMatch();
  return (
    <QuickStart command={launch} onClick={() => launch.mutate({ agent_a: 'human', agent_b: 'minimax' })}>
      Play minimax yourself
    </QuickStart>
  );
}

export function QuickTournament(): ReactNode {
  const navigate = useNavigate();
  const start = useStartTournament((id) => navigate({ to: '/tournaments/$id', params: { id } }));
  return (
    <QuickStart command={start} onClick={() => start.mutate(BOTS_ROUND_ROBIN)}>
      Rate the built-in bots
    </QuickStart>
  );
}

interface QuickStartProps {
  command: { isPending: boolean; error: Error | null };
  onClick: () => void;
  children: ReactNode;
}

function QuickStart({ command, onClick, children }: QuickStartProps): ReactNode {
  if (useNeedsSignIn()) return <SignInLink>{children}</SignInLink>;
  return (
    <>
      <Button disabled={command.isPending} onClick={onClick}>
        <Icon name="play" className="size-3 fill-current! text-accent" />
        {children}
      </Button>
      <ErrorRow message={command.error?.message} />
    </>
  );
}
