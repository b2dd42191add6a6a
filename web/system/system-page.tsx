import type { ReactNode } from 'react';
import type { System } from '#contracts';
import { useSession } from '../client/queries.ts';
import { useSystem } from '../client/system.ts';
import { SignInLink } from '../session/sign-in-link.tsx';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Notice, Placeholder } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { ConsumersPanel, QueuesPanel } from './backlog-panels.tsx';
import { RunnersPanel, ServicesPanel } from './replica-panels.tsx';
import { SetAsidePanel } from './set-aside-panel.tsx';

export function SystemPage(): ReactNode {
  return (
    <Page title="System" summary="The services, their runners and the work that waits for them.">
      <Loaded query={useSession()} what="the system">
        {({ operator }) =>
          operator ? (
            <Watched />
          ) : (
            <div className="card">
              <Placeholder
                icon="lock"
                title="This page is the operator's"
                action={<SignInLink className="button button-primary">Sign in to see the system</SignInLink>}
              >
                Hosts, queues and failed messages are for whoever holds this arena's token.
              </Placeholder>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function Watched(): ReactNode {
  const query = useSystem();
  return (
    <>
      <StaleNotice query={query} />
      <div className={query.data ? undefined : 'card'}>
        <Loaded query={query} what="the system">
          {(system) => <Panels system={system} />}
        </Loaded>
      </div>
    </>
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
        <SetAsidePanel messages={set_aside} />
      </div>
      <div className="space-y-5">
        <RunnersPanel replicas={services.flatMap(({ replicas }) => replicas)} />
        <QueuesPanel queues={queues} />
        <ConsumersPanel consumers={consumers} />
      </div>
    </div>
  );
}
