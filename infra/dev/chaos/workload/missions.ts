/** Missions of a Director and one Specialist, each under a budget that is too small for it. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { CALL_TOOL, hasMissionEnded, missionCreatedSchema, missionSummarySchema, USER } from '#contracts';
import { ask, pause } from '#kit';
import { missionRoute } from '../../../cli/api/missions.ts';
import { usdFor } from './agents.ts';
import type { ClientContext } from './context.ts';
import { goalOf, SHARED_FILES } from './model.ts';
import { watch } from './viewers.ts';

const AGENTS = 2;
/** The range of a mission's first budget, in calls. It always runs out, since a mission takes twelve or more. */
const FIRST_BUDGET_CALLS = [2, 4] as const;
const RAISED_BUDGET_CALLS = 30;
/** Wait before raising the budget, so that a call which the budget failed to stop has time to show. */
const RAISE_AFTER_MS = 1500;
const RETRY_AFTER_MS = 400;
const STALE_WRITE_TIMEOUT_MS = 3000;

const changeSchema = z.object({ mission: missionSummarySchema });

export class Missions {
  readonly #secondTurns = new Map<string, () => void>();

  readonly onSecondTurn = (goal: string): void => this.#secondTurns.get(goal)?.();

  /** Runs one mission. When it reaches its budget, it is resumed with a larger one, or cancelled. */
  async run(context: ClientContext, atBudget: 'resume' | 'cancel'): Promise<void> {
    const { gateways, journal, random, faultsOver } = context;
    const goal = goalOf(this.#secondTurns.size + 1);
    const secondTurn = new Promise<void>((resolve) => this.#secondTurns.set(goal, resolve));
    const allow = (calls: number): { maxBudgetUsd: number } => {
      journal.budgets.push({ account: goal, at: Date.now(), calls, underWay: AGENTS });
      return { maxBudgetUsd: usdFor(calls) };
    };
    const request = { goal, files: SHARED_FILES, ...allow(random.between(...FIRST_BUDGET_CALLS)) };
    const answers = await gateways.createTwice('/api/missions', request, missionCreatedSchema);
    for (const { missionId } of answers)
      journal.acknowledged.push({ kind: 'mission', intent: goal, value: missionId });

    const [{ missionId: id, directorId }] = answers;
    const steer = (action: string, body: object = {}): Promise<unknown> =>
      gateways.command(`${missionRoute(id)}/${action}`, body, missionSummarySchema);
    let staleWrite: Promise<void> | undefined;
    void secondTurn.then(() => {
      staleWrite = writeAsFirstTurn(context, id, directorId);
    });
    let status = 'running';
    await watch(context, { kind: 'mission', id }, async ({ event, data }) => {
      const { mission } = event === 'mission_changed' ? changeSchema.parse(data) : {};
      if (!mission || mission.status === status) return;
      status = mission.status;
      if (hasMissionEnded(mission.status)) journal.endings.push({ kind: 'mission', id, state: status });
      if (!mission.pause) return;
      if (mission.pause.reason !== 'maxBudgetUsd')
        journal.remarks.push(`${goal} paused: ${mission.pause.detail}`);
      await pause(RAISE_AFTER_MS, faultsOver);
      await (atBudget === 'cancel' ? steer('cancel') : steer('resume', allow(RAISED_BUDGET_CALLS)));
    });
    await staleWrite;
    // Cancel the finished mission, which must change nothing.
    await steer('cancel');
  }
}

/** Sends mail under the first turn's expired lease, as a frozen runner would on waking. It must be refused. */
async function writeAsFirstTurn(
  { bus, journal, signal }: ClientContext,
  missionId: string,
  agentId: string,
): Promise<void> {
  const content = `Stale mail of ${missionId}`;
  const lease = { missionId, agentId, epoch: 1 };
  const call = { lease, callId: randomUUID(), name: 'sendMessage', input: { to: USER, content } };
  for (; !signal.aborted; await pause(RETRY_AFTER_MS, signal)) {
    const answer = await ask(bus, { ...CALL_TOOL, timeoutMs: STALE_WRITE_TIMEOUT_MS }, call);
    if (!answer.ok && answer.problem.status >= 500) continue;
    journal.staleWrites.push({ content, isRefused: !answer.ok && answer.problem.status === 409 });
    return;
  }
}
