import type { ReactNode } from 'react';
import type { VoidMark } from '#contracts';
import { useSetVoid } from '../client/mutations.ts';
import { Button } from '../ui/controls.tsx';
import { ErrorRow } from '../ui/notice.tsx';
import { useNeedsSignIn } from '../ui/sign-in-link.tsx';

/** Voids a match, a tournament or an exam. There is no confirmation, because the same button undoes the change. */
export function VoidButton({ id, kind, voided }: VoidMark): ReactNode {
  const setVoid = useSetVoid();
  if (useNeedsSignIn()) return null;
  return (
    <>
      <Button
        disabled={setVoid.isPending}
        title={
          voided
            ? `Count this ${kind} again`
            : `Leave this ${kind} out of ratings and statistics. It stays in history.`
        }
        onClick={() => setVoid.mutate({ id, kind, voided: !voided })}
      >
        {voided ? 'Unvoid' : 'Void'}
      </Button>
      <ErrorRow message={setVoid.error?.message} />
    </>
  );
}
