import { groupBy, sumBy } from 'es-toolkit';
import type { Verdict } from './run.ts';

const MAX_LINES_OF_A_KIND = 5;

/** How much of each kind of work a run did. */
export type Tally = Record<string, number>;

export function tallyOf({ journal, stores }: Verdict): Tally {
  return {
    faults: journal.faults.length,
    matches: stores.matches.length,
    missions: stores.missions.length,
    'A2A tasks': stores.a2aTasks.length,
    acknowledgements: new Set(journal.acknowledged.map(({ kind, intent }) => kind + intent)).size,
    viewers: journal.viewings.length,
    'model calls': journal.calls.length,
    'of them repeats': journal.calls.length - new Set(journal.calls.map(({ question }) => question)).size,
  };
}

export function describeWork(tallies: Tally[], settledInMs: number): string {
  const sums = Object.keys(tallies[0] ?? {}).map(
    (name) => `${sumBy(tallies, (tally) => tally[name] ?? 0)} ${name}`,
  );
  return `${sums.join(', ')}; over within ${(settledInMs / 1000).toFixed(1)} s of the last fault`;
}

export function describeFindings({ violations, journal }: Verdict): string[] {
  const remarks = [...new Set(journal.remarks)].map((breach) => ({ check: 'remark', breach }));
  const byCheck = groupBy([...violations, ...remarks], ({ check }) => check);
  return Object.entries(byCheck).flatMap(([check, found]) => {
    const lines = found.slice(0, MAX_LINES_OF_A_KIND).map(({ breach }) => breach);
    if (found.length > lines.length) lines.push(`and ${found.length - lines.length} more`);
    return lines.map((line) => `  ${check}: ${line}`);
  });
}
