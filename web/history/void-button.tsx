import type { ReactNode } from 'react';
import type { VoidMark } from '#contracts';
import { useSetVoid } from '../client/mutations.ts';
import { useNeedsSignIn } from '../session/sign-in-link.tsx';
import { Button } from '../ui/controls.tsx';
import { ErrorRow } from '../ui/notice.tsx';

/** It asks for no confirmation, since the same button undoes it. */
export function VoidButton({ id, kind, voided }: VoidMark): ReactNode {
  const setVoid = useSetVoid();
  if (useNeedsSignIn()) return null;
  return (
    <>
      <Button
        disabled={setVoid.isPending}
        title={voided ? 'Count it again' : 'Leave it out of every figure. History keeps it.'}
        onClick={() => setVoid.mutate({ id, kind, voided: !voided })}
      >
        {voided ? 'Unvoid' : 'Void'}
      </Button>
      <ErrorRow message={setVoid.error?.message} />
    </>
  );
}
