import type { ReactNode } from 'react';
import { useSession } from '../client/queries.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { SignInLink } from '../ui/sign-in-link.tsx';

interface PrivatePage {
  title: string;
  summary: string;
  /** What the page shows, such as "missions" in "Sign in to see missions". */
  what: string;
  /** The heading and the text that a visitor sees instead of the page. */
  lockedTitle: string;
  lockedText: string;
}

/** Renders its children only for the operator, so that a visitor's browser makes none of their requests. */
export function OperatorOnly({ page, children }: { page: PrivatePage; children: ReactNode }): ReactNode {
  const signIn = <SignInLink className="button button-primary">Sign in to see {page.what}</SignInLink>;
  const locked = (
    <Page title={page.title} summary={page.summary}>
      <div className="card">
        <Placeholder icon="lock" title={page.lockedTitle} action={signIn}>
          {page.lockedText}
        </Placeholder>
      </div>
    </Page>
  );
  return (
    <Loaded query={useSession()} what={page.what}>
      {({ operator }) => (operator ? children : locked)}
    </Loaded>
  );
}
