/** Checks spending against the calls that really reached the model, not against the stack's own count. */
import { groupBy } from 'es-toolkit';
import type { InjectedFault, ModelCall } from '../journal.ts';
import { type Check, unless } from './check.ts';

/** For this long after a fault, a runner may still be recovering, or acting on a lease that is about to expire. */
const AFTERMATH_MS = 3000;
const ROUNDING_USD = 1e-6;

/** Checks that no budget was overrun, and that each mission's spending adds up. A repeated call counts once here. */
export const budgetsHeld: Check = ({ journal, stores }) => [
  ...Object.entries(groupBy(journal.budgets, ({ account }) => account)).flatMap(([account, budgets]) => {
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

/** Checks that a model call was repeated only after a fault hit the runner that first made it. */
export const callsRepeatOnlyWithTheirRunner: Check = ({ journal: { calls, faults } }) =>
  Object.entries(groupBy(calls, ({ question }) => question)).flatMap(([question, asked]) => {
    const [first, last] = [Math.min(...asked.map(({ at }) => at)), Math.max(...asked.map(({ at }) => at))];
    const meanwhile = faults.filter(({ from, to }) => from <= last && to + AFTERMATH_MS >= first);
    const sound = asked.filter((call) => !meanwhile.some((fault) => affected(fault, call)));
    const callers = asked.map(({ runner, at }) => `${runner} at ${new Date(at).toISOString()}`);
    return unless(sound.length < 2, `"${question}" was asked by ${callers.join(' and ')}`);
  });

/** Whether the fault hit the call's runner or its link to NATS. Other faults, and drained restarts, excuse no repeat. */
function affected(fault: InjectedFault, { runner }: ModelCall): boolean {
  if ('part' in fault) return fault.part === runner && !fault.isDrained;
  return fault.kind !== 'delay' && fault.server === 'nats' && (fault.client ?? runner) === runner;
}
