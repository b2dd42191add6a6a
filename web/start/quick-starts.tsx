import type { ReactNode } from 'react';
import type { TournamentRequest } from '#contracts';
import { useStartRun } from '../client/runs.ts';
import { Button } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { ErrorRow } from '../ui/notice.tsx';
import { SignInLink, useNeedsSignIn } from '../ui/sign-in-link.tsx';
import { useStartAndOpenMatch } from './use-start-match.ts';

const BOTS_MATCH = { agent_a: 'minimax', agent_b: 'greedy' };
const HUMAN_MATCH = { agent_a: 'human', agent_b: 'minimax' };
/** The quick-start tournament. Five pairs give each bot 20 games, at which a rating stops being provisional. */
const BOTS_ROUND_ROBIN: TournamentRequest = {
  agents: ['minimax', 'greedy', 'random'],
  format: 'round_robin',
  pairs: 5,
};

export function QuickMatch(): ReactNode {
  const launch = useStartAndOpenMatch();
  return <QuickStart label="Watch two bots play" command={launch} request={BOTS_MATCH} />;
}

export function QuickChallenge(): ReactNode {
  const launch = useStartAndOpenMatch();
  return <QuickStart label="Play minimax yourself" command={launch} request={HUMAN_MATCH} />;
}

export function QuickTournament(): ReactNode {
  const start = useStartRun('tournament');
  return <QuickStart label="Rate the built-in bots" command={start} request={BOTS_ROUND_ROBIN} />;
}

interface QuickStartProps<Request> {
  label: string;
  command: { isPending: boolean; error: Error | null; mutate: (request: Request) => void };
  request: Request;
}

function QuickStart<Request>({ label, command, request }: QuickStartProps<Request>): ReactNode {
  if (useNeedsSignIn()) return <SignInLink>{label}</SignInLink>;
  return (
    <>
      <Button disabled={command.isPending} onClick={() => command.mutate(request)}>
        <Icon name="play" className="size-3 fill-current! text-accent" />
        {label}
      </Button>
      <ErrorRow message={command.error?.message} />
    </>
  );
}
