import type { ReactNode } from 'react';
import { TONES } from './badge.tsx';
import { Icon, type IconName } from './icon.tsx';

export function Notice({ tone, children }: { tone: 'warn' | 'bad'; children: ReactNode }): ReactNode {
  return (
    <div role="alert" className={`flex gap-2.5 rounded-lg px-3 py-2.5 ${TONES[tone]}`}>
      <Icon name="alert" className="mt-0.5 size-4" />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
    </div>
  );
}

/** An error, if there is one, on a row of its own in a flex or grid layout. */
export function ErrorRow({ message }: { message: string | undefined }): ReactNode {
  return (
    message && (
      <div className="col-span-full w-full">
        <Notice tone="bad">{message}</Notice>
      </div>
    )
  );
}

interface PlaceholderProps {
  icon?: IconName;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

/** Shown in place of missing content, to say what the user can do next. */
export function Placeholder({ icon = 'grid', title, action, children }: PlaceholderProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-6 py-9 text-center">
      <span className="mb-3 rounded-full bg-sunken p-2.5 text-muted">
        <Icon name={icon} className="size-5" />
      </span>
      <p className="font-semibold">{title}</p>
      <p className="mt-1 max-w-md text-balance text-muted wrap-anywhere">{children}</p>
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
