import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useEffect, useState } from 'react';
import { useSignIn } from '../client/mutations.ts';
import { useSession } from '../client/queries.ts';
import { Form, SubmitButton, TextField } from '../ui/controls.tsx';
import { Loaded, Skeleton } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { useTitle } from '../ui/page.tsx';

export function SignInPage(): ReactNode {
  useTitle('Sign in');
  const session = useSession();
  return (
    <div className="card mx-auto max-w-sm space-y-3 p-6 sm:mt-14">
      <h1 className="text-xl font-semibold tracking-tight">Sign in</h1>
      <Loaded query={session} what="your session">
        {({ token_required, operator }) => {
          if (!token_required) return <NoTokenSet />;
          return operator ? <GoBack /> : <TokenForm />;
        }}
      </Loaded>
    </div>
  );
}

function TokenForm(): ReactNode {
  const [token, setToken] = useState('');
  const signIn = useSignIn();
  return (
    <Form className="space-y-4" onSubmit={() => signIn.mutate(token.trim())}>
      <p className="text-muted">
        Anyone can watch. Sign in to start and cancel matches, and to read prompts and replies.
      </p>
      <TextField
        label="Token"
        hint={
          <>
            The value of <code>AGORA_TOKEN</code> on the server.
          </>
        }
        type="password"
        autoComplete="current-password"
        autoFocus
        required
        value={token}
        onChange={setToken}
      />
      {signIn.error && <Notice tone="bad">{signIn.error.message}</Notice>}
      {signIn.isSuccess && (
        <Notice tone="warn">The token is right, but this browser did not keep the cookie.</Notice>
      )}
      <SubmitButton disabled={signIn.isPending} className="h-10 w-full">
        Sign in
      </SubmitButton>
    </Form>
  );
}

function GoBack(): ReactNode {
  const navigate = useNavigate();
  const [next] = useState(useSearch({ from: '/sign-in' }).next ?? '/');
  useEffect(() => void navigate({ href: next, replace: true }), [navigate, next]);
  return <Skeleton />;
}

function NoTokenSet(): ReactNode {
  return (
    <>
      <p className="text-muted">
        This arena needs no sign-in. Set <code>AGORA_TOKEN</code> on the server to require one.
      </p>
      <Link to="/" className="button button-primary h-10 w-full">
        Go to the arena
      </Link>
    </>
  );
}
