import type { ReactNode } from 'react';
import type { System } from '#contracts';
import { useSystem } from '../client/system.ts';
import { OperatorOnly } from '../session/operator-only.tsx';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { ConsumersPanel, QueuesPanel } from './backlog-panels.tsx';
import { DeadLetterPanel } from './dead-letter-panel.tsx';
import { RunnersPanel, ServicesPanel } from './replica-panels.tsx';

const PAGE = {
  title: 'System',
  summary: 'The services, their runners and the work that waits for them.',
  what: 'the system',
  lockedTitle: 'This page is for the operator only',
  lockedText: 'Only the operator can see hosts, queues and failed messages.',
};

export function SystemPage(): ReactNode {
  return (
    <OperatorOnly page={PAGE}>
      <LiveSystem />
    </OperatorOnly>
  );
}

function LiveSystem(): ReactNode {
  const query = useSystem();
  return (
    <Page title={PAGE.title} summary={PAGE.summary}>
      <StaleNotice query={query} />
      <div className={query.data ? undefined : 'card'}>
        <Loaded query={query} what="the system">
          {(system) => <Panels system={system} />}
        </Loaded>
      </div>
    </Page>
  );
}

function Panels({ system }: { system: System }): ReactNode {
  const { problem, services, queues, consumers, set_aside } = system;
  if (problem) {
    return (
      <Notice tone="bad">
        {problem} Without it the gateway cannot see the other services or their queues. This page keeps
        trying.
      </Notice>
    );
  }
  return (
    <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-2">
      <div className="space-y-5">
        <ServicesPanel services={services} />
        <DeadLetterPanel messages={set_aside} />
      </div>
      <div className="space-y-5">
        <RunnersPanel replicas={services.flatMap(({ replicas }) => replicas)} />
        <QueuesPanel queues={queues} />
        <ConsumersPanel consumers={consumers} />
      </div>
    </div>
  );
}
