import type { ComponentType, ReactNode } from 'react';
import type { Result, RosterEntry } from '#contracts';
import { useRoster, useSession } from '../client/queries.ts';
import { type RunKind, type RunRequest, useEstimate, useStartRun } from '../client/runs.ts';
import { NoAgents } from '../roster/no-agents.tsx';
import { Form, StartButton } from '../ui/controls.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/page.tsx';
import { useNeedsSignIn } from '../ui/sign-in-link.tsx';
import { EstimateView } from './estimate-view.tsx';

export interface Candidates {
  /** The roster without its people. */
  agents: RosterEntry[];
  /** The ids of the agents that can play now. */
  offered: string[];
}

/** The panel that holds the form for a new run, once the roster has loaded. */
export function StartPanel({
  kind,
  form: NewRun,
}: {
  kind: RunKind;
  form: ComponentType<Candidates>;
}): ReactNode {
  return (
    <Panel title={`New ${kind}`}>
      <Loaded query={useRoster()} what="the roster">
        {(roster) => {
          const agents = roster.filter((agent) => agent.kind !== 'human');
          const offered = agents.filter(({ available }) => available).map(({ id }) => id);
          return agents.length > 0 ? <NewRun agents={agents} offered={offered} /> : <NoAgents />;
        }}
      </Loaded>
    </Panel>
  );
}

interface StartFormProps {
  kind: RunKind;
  request: Result<RunRequest>;
  /** False while `request` lags what the user is typing. */
  isSettled: boolean;
  children: ReactNode;
}

/** A form's fields, followed by the estimate and the start button. */
export function StartForm({ kind, request, isSettled, children }: StartFormProps): ReactNode {
  const start = useStartRun(kind);
  const needsSignIn = useNeedsSignIn();
  const estimate = useEstimate(kind, useSession().data?.operator && request.ok ? request.value : null);
  // The run can be started only when the estimate on the page is for the form's current values.
  const isEstimated = request.ok && isSettled && estimate.isSuccess && !estimate.isPlaceholderData;
  return (
    <Form className="space-y-4 p-4" onSubmit={() => isEstimated && start.mutate(request.value)}>
      {children}
      {!needsSignIn && (
        <EstimateView kind={kind} request={request} query={estimate} isCurrent={isEstimated} />
      )}
      {start.error && <Notice tone="bad">{start.error.message}</Notice>}
      <StartButton signInTo="estimate and start" disabled={!isEstimated || start.isPending}>
        Start {kind}
      </StartButton>
    </Form>
  );
}
