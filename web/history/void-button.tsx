import type { ReactNode } from 'react';
import type { VoidMark } from '#contracts';
import { useSetVoid } from '../client/mutations.ts';
import { useNeedsSignIn } from '../session/sign-in-link.tsx';
import { Refusal } from '../ui/steering.tsx';

/** It asks for no confirmation, since the same button undoes it. */
export function VoidButton({ id, kind, voided }: VoidMark): ReactNode {
  const setVoid = useSetVoid();
  if (useNeedsSignIn()) return null;
  return (
    <>
      <button
        type="button"
        disabled={setVoid.isPending}
        title={voided ? 'Count it again' : 'Leave it out of every figure. History keeps it.'}
        className="button"
        onClick={() => setVoid.mutate({ id, kind, voided: !voided })}
      >
        {voided ? 'Unvoid' : 'Void'}
      </button>
      <Refusal message={setVoid.error?.message} />
    </>
  );
}
