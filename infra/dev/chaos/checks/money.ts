/** Judged by the calls that reached the model, whatever the stack counted. */
import type { Inflicted, ModelCall } from '../journal.ts';
import { type Check, groupBy, unless } from './check.ts';

/** For this long after a fault, a runner may still be finding its feet, or act on a lease that is about to end. */
const AFTERMATH_MS = 3000;
const ROUNDING_USD = 1e-6;

/** A repeated call counts once here, since the other check answers for it. */
export const budgetsHeld: Check = ({ journal, stores }) => [
  ...[...groupBy(journal.budgets, ({ account }) => account)].flatMap(([account, budgets]) => {
    const asked = new Set<string>();
    for (const { question, at } of journal.calls.filter((call) => call.account === account)) {
      const { calls = 0, underWay = 0 } = budgets.findLast((budget) => budget.at <= at) ?? {};
      if (asked.add(question).size > calls + underWay)
        return `${account} made call ${asked.size} on a budget for ${calls}, with at most ${underWay} under way`;
    }
    return [];
  }),
  ...stores.missions.flatMap(({ id, spentUsd, costsUsd }) => {
    const sum = costsUsd.reduce((total, cost) => total + cost, 0);
    return unless(
      Math.abs(sum - spentUsd) < ROUNDING_USD,
      `mission ${id} counts $${spentUsd} for calls of $${sum}`,
    );
  }),
];

/** Of the calls that ask one question, all but one must be those of a runner that was itself in trouble. */
export const callsRepeatOnlyWithTheirRunner: Check = ({ journal: { calls, faults } }) =>
  [...groupBy(calls, ({ question }) => question)].flatMap(([question, asked]) => {
    const [first, last] = [Math.min(...asked.map(({ at }) => at)), Math.max(...asked.map(({ at }) => at))];
    const meanwhile = faults.filter(({ from, to }) => from <= last && to + AFTERMATH_MS >= first);
    const sound = asked.filter((call) => !meanwhile.some((fault) => befell(fault, call)));
    const callers = asked.map(({ runner, at }) => `${runner} at ${new Date(at).toISOString()}`);
    return unless(sound.length < 2, `"${question}" was asked by ${callers.join(' and ')}`);
  });

/** The loss of a server, or of another service, is no excuse. Nor is a restart with time enough to drain. */
function befell(fault: Inflicted, { runner }: ModelCall): boolean {
  if ('part' in fault) return fault.part === runner && !fault.isDrained;
  return fault.kind !== 'delay' && fault.server === 'nats' && (fault.client ?? runner) === runner;
}
