import { pick } from 'es-toolkit';
import { type ReactNode, useState } from 'react';
import { hasEnded, type TournamentView } from '#contracts';
import { type Steer, useSteer } from '../client/tournaments.ts';
import type { Draft } from '../search.ts';
import { SignInLink, useNeedsSignIn } from '../session/sign-in-link.tsx';
import { Form } from '../ui/controls.tsx';
import { ErrorRow } from '../ui/notice.tsx';
import { ConfirmEnd, Drawer, PauseButton, useDrawers } from '../ui/steering.tsx';
import { Fields } from './fields.tsx';
import { changedLimits } from './terms.ts';

function isAtCap({ spend, counted_cost_usd, max_cost_usd, max_calls }: TournamentView): boolean {
  return counted_cost_usd >= (max_cost_usd ?? Infinity) || spend.calls >= (max_calls ?? Infinity);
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
  const { shown, show, close, opener } = useDrawers<'limits' | 'cancel'>(steer.reset);
  const needsSignIn = useNeedsSignIn();
  const isOpen = !hasEnded(tournament);
  const canSteer = isOpen && !needsSignIn;
  const isPaused = tournament.status === 'paused';
  const toggle = (): void => {
    if (isPaused && isAtCap(tournament)) show('limits');
    else if (!steer.isPending) steer.mutate({ action: isPaused ? 'resume' : 'pause' });
  };
  return (
    <>
      <div className="flex flex-wrap gap-2">
        {children}
        {isOpen && needsSignIn && <SignInLink>Sign in to pause or cancel</SignInLink>}
        {canSteer && (
          <>
            <PauseButton isPaused={isPaused} onClick={toggle} />
            {opener('limits', 'Limits')}
            {opener('cancel', 'Cancel')}
          </>
        )}
      </div>
      {canSteer && shown && (
        <Drawer onClose={close}>
          {shown === 'limits' ? (
            <LimitsForm tournament={tournament} steer={steer} onDone={close} />
          ) : (
            <ConfirmEnd
              label="End the tournament"
              isPending={steer.isPending}
              onEnd={() => steer.mutate({ action: 'cancel' })}
              onKeep={close}
            >
              Its running matches end with no winner, and it cannot be resumed. The results so far are kept.
            </ConfirmEnd>
          )}
        </Drawer>
      )}
      <ErrorRow message={steer.error?.message} />
    </>
  );
}

interface LimitsFormProps {
  tournament: TournamentView;
  steer: Steer;
  onDone: () => void;
}

function LimitsForm({ tournament, steer, onDone }: LimitsFormProps): ReactNode {
  const inForce: Draft = {
    concurrency: String(tournament.concurrency),
    cost: tournament.max_cost_usd?.toString(),
    calls: tournament.max_calls?.toString(),
  };
  // A field follows the tournament until it is edited. `shown` keeps what it held at that moment.
  const [{ shown, typed }, setEdits] = useState<{ shown: Draft; typed: Draft }>({ shown: {}, typed: {} });
  const edit = (change: Draft): void => {
    const held = pick(inForce, Object.keys(change) as (keyof Draft)[]);
    setEdits({ shown: { ...held, ...shown }, typed: { ...typed, ...change } });
  };
  const limits = changedLimits(shown, typed);
  return (
    <Form
      aria-label="Limits"
      className="grid items-start gap-3 md:grid-cols-[1fr_1fr_1fr_auto]"
      onSubmit={() => limits && steer.mutate({ action: 'resume', limits }, { onSuccess: onDone })}
    >
      <Fields names={['cost', 'calls', 'concurrency']} draft={{ ...inForce, ...typed }} onChange={edit} />
      <button
        type="submit"
        disabled={!limits || steer.isPending}
        className="button button-primary h-10 md:mt-5.5"
      >
        {tournament.status === 'paused' ? 'Resume with these limits' : 'Apply these limits'}
      </button>
    </Form>
  );
}
