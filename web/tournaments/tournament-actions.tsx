import { pick } from 'es-toolkit';
import { type PropsWithChildren, type ReactNode, useState } from 'react';
import { hasEnded, type TournamentView } from '#contracts';
import { type TournamentMutation, useTournamentAction } from '../client/tournaments.ts';
import { Confirm, Drawer, PauseButton, useDrawers } from '../ui/actions.tsx';
import { Form, SubmitButton } from '../ui/controls.tsx';
import { ErrorRow } from '../ui/notice.tsx';
import { SignInLink, useNeedsSignIn } from '../ui/sign-in-link.tsx';
import type { Draft } from '../url/search.ts';
import { Fields } from './fields.tsx';
import { changedLimits } from './form-input.ts';

type TournamentProps = { tournament: TournamentView };

function isAtCap({ spend, counted_cost_usd, max_cost_usd, max_calls }: TournamentView): boolean {
  return counted_cost_usd >= (max_cost_usd ?? Infinity) || spend.calls >= (max_calls ?? Infinity);
}

/** A tournament's buttons for pausing, limits and cancelling. `children` are actions that stay after it has ended. */
export function TournamentActions({ tournament, children }: PropsWithChildren<TournamentProps>): ReactNode {
  const mutation = useTournamentAction(tournament.id);
  const { shown, show, close, opener } = useDrawers<'limits' | 'cancel'>(mutation.reset);
  const needsSignIn = useNeedsSignIn();
  const isOpen = !hasEnded(tournament);
  const canControl = isOpen && !needsSignIn;
  const isPaused = tournament.status === 'paused';
  const toggle = (): void => {
    if (isPaused && isAtCap(tournament)) show('limits');
    else if (!mutation.isPending) mutation.mutate({ action: isPaused ? 'resume' : 'pause' });
  };
  return (
    <>
      <div className="flex flex-wrap gap-2">
        {children}
        {isOpen && needsSignIn && <SignInLink>Sign in to pause or cancel</SignInLink>}
        {canControl && (
          <>
            <PauseButton isPaused={isPaused} onClick={toggle} />
            {opener('limits', 'Limits')}
            {opener('cancel', 'Cancel')}
          </>
        )}
      </div>
      {canControl && shown && (
        <Drawer onClose={close}>
          {shown === 'limits' ? (
            <LimitsForm tournament={tournament} mutation={mutation} onDone={close} />
          ) : (
            <Confirm
              label="End the tournament"
              isPending={mutation.isPending}
              onConfirm={() => mutation.mutate({ action: 'cancel' })}
              onKeep={close}
            >
              Its running matches end with no winner, and it cannot be resumed. The results so far are kept.
            </Confirm>
          )}
        </Drawer>
      )}
      <ErrorRow message={mutation.error?.message} />
    </>
  );
}

interface LimitsFormProps extends TournamentProps {
  mutation: TournamentMutation;
  onDone: () => void;
}

function LimitsForm({ tournament, mutation, onDone }: LimitsFormProps): ReactNode {
  const current: Draft = {
    concurrency: String(tournament.concurrency),
    cost: tournament.max_cost_usd?.toString(),
    calls: tournament.max_calls?.toString(),
  };
  // A field shows the tournament's live value until the user edits it. `shown` keeps the value that it had at that moment.
  const [{ shown, typed }, setEdits] = useState<{ shown: Draft; typed: Draft }>({ shown: {}, typed: {} });
  const edit = (change: Draft): void => {
    const held = pick(current, Object.keys(change) as (keyof Draft)[]);
    setEdits({ shown: { ...held, ...shown }, typed: { ...typed, ...change } });
  };
  const limits = changedLimits(shown, typed);
  return (
    <Form
      aria-label="Limits"
      className="grid items-start gap-3 md:grid-cols-[1fr_1fr_1fr_auto]"
      onSubmit={() => limits && mutation.mutate({ action: 'resume', limits }, { onSuccess: onDone })}
    >
      <Fields names={['cost', 'calls', 'concurrency']} draft={{ ...current, ...typed }} onChange={edit} />
      <SubmitButton disabled={!limits || mutation.isPending} className="h-10 md:mt-5.5">
        {tournament.status === 'paused' ? 'Resume with these limits' : 'Apply these limits'}
      </SubmitButton>
    </Form>
  );
}
