import { type ReactNode, useState } from 'react';
import { hasEnded, type TournamentView } from '#contracts';
import { type Steer, useSteer } from '../client/tournaments.ts';
import type { Draft } from '../search.ts';
import { SignInLink, useNeedsSignIn } from '../session/sign-in-link.tsx';
import { Icon } from '../ui/icon.tsx';
import { Notice } from '../ui/notice.tsx';
import { Fields } from './fields.tsx';
import { readLimits } from './terms.ts';

type Question = 'limits' | 'cancel';

function isAtCap({ spend, max_cost_usd, max_calls }: TournamentView): boolean {
  return spend.known_cost_usd >= (max_cost_usd ?? Infinity) || spend.calls >= (max_calls ?? Infinity);
}

/** `children` are the actions that stay when the tournament has ended. */
export function TournamentActions({
  tournament,
  children,
}: {
  tournament: TournamentView;
  children: ReactNode;
}): ReactNode {
  const steer = useSteer(tournament.id);
  const [question, setQuestion] = useState<Question | null>(null);
  const needsSignIn = useNeedsSignIn();
  const isOpen = !hasEnded(tournament);
  const canSteer = isOpen && !needsSignIn;
  const isPaused = tournament.status === 'paused';
  const ask = (next: Question | null): void => {
    steer.reset();
    setQuestion(next);
  };
  const toggle = (): void => {
    if (isPaused && isAtCap(tournament)) ask('limits');
    else if (!steer.isPending) steer.mutate({ action: isPaused ? 'resume' : 'pause' });
  };
  const opener = (name: Question, label: string): ReactNode => (
    <button
      type="button"
      aria-expanded={question === name}
      className="button aria-expanded:bg-sunken"
      onClick={() => ask(question === name ? null : name)}
    >
      {label}
    </button>
  );
  return (
    <>
      <div className="flex flex-wrap gap-2">
        {children}
        {isOpen && needsSignIn && <SignInLink>Sign in to pause or cancel</SignInLink>}
        {canSteer && (
          <>
            <button type="button" className={`button ${isPaused ? 'button-primary' : ''}`} onClick={toggle}>
              <Icon name={isPaused ? 'play' : 'pause'} className="size-3.5" />
              {isPaused ? 'Resume' : 'Pause'}
            </button>
            {opener('limits', 'Limits')}
            {opener('cancel', 'Cancel')}
          </>
        )}
      </div>
      {canSteer && question === 'limits' && (
        <LimitsForm tournament={tournament} steer={steer} onDone={() => setQuestion(null)} />
      )}
      {canSteer && question === 'cancel' && <ConfirmCancel steer={steer} onKeep={() => ask(null)} />}
      {steer.error && (
        <div className="w-full">
          <Notice tone="bad">{steer.error.message}</Notice>
        </div>
      )}
    </>
  );
}

interface LimitsFormProps {
  tournament: TournamentView;
  steer: Steer;
  onDone: () => void;
}

function LimitsForm({ tournament, steer, onDone }: LimitsFormProps): ReactNode {
  const [draft, setDraft] = useState<Draft>({
    concurrency: String(tournament.concurrency),
    cost: tournament.max_cost_usd?.toString(),
    calls: tournament.max_calls?.toString(),
  });
  const limits = readLimits(draft);
  return (
    <form
      aria-label="Limits"
      className="card grid w-full items-start gap-3 p-4 md:grid-cols-[1fr_1fr_1fr_auto]"
      onSubmit={(event) => {
        event.preventDefault();
        if (limits) steer.mutate({ action: 'resume', limits }, { onSuccess: onDone });
      }}
    >
      <Fields
        names={['cost', 'calls', 'concurrency']}
        draft={draft}
        onChange={(change) => setDraft({ ...draft, ...change })}
      />
      <button
        type="submit"
        disabled={!limits || steer.isPending}
        className="button button-primary h-10 md:mt-5.5"
      >
        {tournament.status === 'paused' ? 'Resume with these limits' : 'Apply these limits'}
      </button>
    </form>
  );
}

function ConfirmCancel({ steer, onKeep }: { steer: Steer; onKeep: () => void }): ReactNode {
  return (
    <div className="card flex w-full flex-wrap items-center gap-2 p-4">
      <p role="alert" className="grow basis-72">
        Its running matches end with no winner, and it cannot be resumed. The results so far are kept.
      </p>
      <button type="button" className="button" onClick={onKeep}>
        Keep it
      </button>
      <button
        type="button"
        disabled={steer.isPending}
        className="button border-bad text-bad"
        onClick={() => steer.mutate({ action: 'cancel' })}
      >
        End the tournament
      </button>
    </div>
  );
}
