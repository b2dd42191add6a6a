import { pick } from 'es-toolkit';
import { type PropsWithChildren, type ReactNode, useState } from 'react';
import { hasEnded, type TournamentView } from '#contracts';
import { type RunKind, type RunMutation, useRunAction } from '../client/runs.ts';
import { Confirm, Drawer, PauseButton, useDrawers } from '../ui/actions.tsx';
import { Form, SubmitButton } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { ErrorRow } from '../ui/notice.tsx';
import { SignInLink, useNeedsSignIn } from '../ui/sign-in-link.tsx';
import type { Draft } from '../url/search.ts';
import { Fields, type Wording } from './fields.tsx';
import { changedLimits } from './form-input.ts';

type Run = Pick<TournamentView, 'id' | 'status' | 'spend' | 'concurrency' | 'max_cost_usd' | 'max_calls'> & {
  counted_cost_usd?: number;
};

interface RunProps {
  kind: RunKind;
  run: Run;
  wording?: Wording;
}

const CANCEL_WARNINGS: Record<RunKind, string> = {
  tournament:
    'Its running matches end with no winner, and it cannot be resumed. The results so far are kept.',
  exam: 'No more positions are asked, and it cannot be resumed. The answers so far are kept.',
  comparison: 'It ends without a verdict, and cannot be resumed. The results so far are kept.',
};

function isAtCap({ spend, counted_cost_usd = spend.known_cost_usd, max_cost_usd, max_calls }: Run): boolean {
  return counted_cost_usd >= (max_cost_usd ?? Infinity) || spend.calls >= (max_calls ?? Infinity);
}

/** A run's buttons for pausing, limits and cancelling. `children` are actions that stay after it has ended. */
export function RunActions({ kind, run, wording, children }: PropsWithChildren<RunProps>): ReactNode {
  const mutation = useRunAction(kind, run.id);
  const { shown, show, close, opener } = useDrawers<'limits' | 'cancel'>(mutation.reset);
  const needsSignIn = useNeedsSignIn();
  const isOpen = !hasEnded(run);
  const canControl = isOpen && !needsSignIn;
  const isPaused = run.status === 'paused';
  const toggle = (): void => {
    if (isPaused && isAtCap(run)) show('limits');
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
            <LimitsForm run={run} wording={wording} mutation={mutation} onDone={close} />
          ) : (
            <Confirm
              label={`End the ${kind}`}
              isPending={mutation.isPending}
              onConfirm={() => mutation.mutate({ action: 'cancel' })}
              onKeep={close}
            >
              {CANCEL_WARNINGS[kind]}
            </Confirm>
          )}
        </Drawer>
      )}
      <ErrorRow message={mutation.error?.message} />
    </>
  );
}

interface LimitsFormProps extends Omit<RunProps, 'kind'> {
  mutation: RunMutation;
  onDone: () => void;
}

function LimitsForm({ run, wording, mutation, onDone }: LimitsFormProps): ReactNode {
  const current: Draft = {
    concurrency: String(run.concurrency),
    cost: run.max_cost_usd?.toString(),
    calls: run.max_calls?.toString(),
  };
  // A field shows the run's live value until the user edits it. `shown` keeps the value that it had at that moment.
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
      <Fields
        wording={wording}
        names={['cost', 'calls', 'concurrency']}
        draft={{ ...current, ...typed }}
        onChange={edit}
      />
      <SubmitButton disabled={!limits || mutation.isPending} className="h-10 md:mt-5.5">
        {run.status === 'paused' ? 'Resume with these limits' : 'Apply these limits'}
      </SubmitButton>
    </Form>
  );
}

/** Downloads the manifest from which a run can be started again. It holds configurations, so it needs the token. */
export function ManifestLink({ kind, id }: { kind: 'tournament' | 'exam'; id: string }): ReactNode {
  if (useNeedsSignIn()) return null;
  return (
    <a
      download={`${kind}-${id}.manifest.json`}
      href={`/api/${kind}s/${id}/manifest`}
      title={`The configurations, seed and versions from which this ${kind} can be run again`}
      className="button"
    >
      <Icon name="download" className="size-4 text-muted" />
      Manifest
    </a>
  );
}
