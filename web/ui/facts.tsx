import type { ReactNode } from 'react';

const ROW = 'flex flex-wrap gap-x-8 gap-y-3';
/** The classes of each fact, of its name and of its value. */
const LOOKS = {
  inline: ['flex gap-1.5', 'text-muted', 'font-medium tabular-nums wrap-anywhere'],
  plain: ['', 'text-xs text-muted', 'mt-0.5 wrap-anywhere'],
  captioned: ['min-w-0', 'caption', 'mt-0.5 tabular-nums wrap-anywhere'],
  bold: ['', 'caption', 'font-semibold tabular-nums'],
  glossary: ['', 'font-medium', 'mt-0.5 text-muted'],
};

type FactsProps = { facts: Record<string, ReactNode>; look?: keyof typeof LOOKS; className?: string };

/** A list of named values. A fact that has no value is left out, but zero is shown. */
export function Facts({ facts, look = 'captioned', className = ROW }: FactsProps): ReactNode {
  const [factClass, nameClass, valueClass] = LOOKS[look];
  const known = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl className={className}>
      {known.map(([name, value]) => (
        <div key={name} className={factClass}>
          <dt className={nameClass}>{name}</dt>
          <dd className={valueClass}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
