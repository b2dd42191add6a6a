import type { ComponentProps, ReactNode } from 'react';

export const TONES = {
  neutral: 'bg-sunken text-muted',
  accent: 'bg-accent/10 text-accent',
  good: 'bg-good/10 text-good',
  warn: 'bg-warn/10 text-warn',
  bad: 'bg-bad/10 text-bad',
};
export type Tone = keyof typeof TONES;

export function Badge({ tone = 'neutral', ...span }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      {...span}
      className={`inline-flex h-5.5 shrink-0 items-center gap-1.5 whitespace-nowrap rounded-full px-2 text-xs font-medium ${TONES[tone]}`}
    />
  );
}

export function Pulse(): ReactNode {
  return (
    <span className="inline-block size-1.5 shrink-0 rounded-full bg-current motion-safe:animate-pulse" />
  );
}
