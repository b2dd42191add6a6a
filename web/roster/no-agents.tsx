import type { ReactNode } from 'react';
import { Placeholder } from '../ui/notice.tsx';

export function NoAgents({ action }: { action?: ReactNode }): ReactNode {
  return (
    <Placeholder title="No agent can play" action={action}>
      Agents appear here once a runner is up. <code>agora status</code> shows whether one is.
    </Placeholder>
  );
}
