import type { ReactNode } from 'react';
import { useSession } from '../client/queries.ts';
import { SignInLink } from '../session/sign-in-link.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';

export const MISSIONS_SUMMARY = 'Give a goal to a Director, who hands its parts to a squad of Specialists.';

/** Nothing about missions is asked for, or followed, until the session is known to be the operator's. */
export function OperatorOnly({ children }: { children: ReactNode }): ReactNode {
  return (
    <Loaded query={useSession()} what="missions">
      {({ operator }) =>
        operator ? (
          children
        ) : (
          <Page title="Missions" summary={MISSIONS_SUMMARY}>
            <div className="card">
              <Placeholder
                icon="lock"
                title="Missions are private"
                action={<SignInLink className="button button-primary">Sign in to see missions</SignInLink>}
              >
                Their goals, mail and files are for whoever holds this arena's token.
              </Placeholder>
            </div>
          </Page>
        )
      }
    </Loaded>
  );
}
