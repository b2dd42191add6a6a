/** Counts what a mission spends, and pauses it at its limits on dollars, tokens, turns and agents. */
import { ASSUMED_CALL_USD, isKeyId, type Pause, roundedUsd, type Usage } from '#contracts';
import type { AgentRecord, MissionRecord } from './records.ts';

const TOKEN_PARTS = ['cachedInputTokens', 'cacheWriteTokens', 'reasoningTokens'] as const;

/** Pauses a running mission. One that is already paused keeps its reason. */
export function pauseFor(mission: MissionRecord, pause: Pause): void {
  if (mission.status !== 'running') return;
  mission.status = 'paused';
  mission.pause = pause;
}

/** Resets the count of reminders to the Director, and resumes a mission that was paused as stalled. */
export function unstall(mission: MissionRecord): void {
  mission.nudges = 0;
  if (mission.pause?.reason !== 'stalled') return;
  mission.status = 'running';
  mission.pause = null;
}

export function spendingLimitReached(mission: MissionRecord): Pause | null {
  const { limits, spentUsd, tokensUsed, modelCalls } = mission;
  if (spentUsd >= limits.maxBudgetUsd) {
    return reached('maxBudgetUsd', `It has spent ${spentText(mission, 4)} of its $${limits.maxBudgetUsd}`);
  }
  if (usesAssumedPrice(mission) && roundedUsd(modelCalls * ASSUMED_CALL_USD) >= limits.maxBudgetUsd) {
    return reached(
      'maxBudgetUsd',
      `At $${ASSUMED_CALL_USD} for each call, it has used up its $${limits.maxBudgetUsd}`,
    );
  }
  return tokensUsed >= limits.maxTokens
    ? reached('maxTokens', `It has used ${tokensUsed} of its ${limits.maxTokens} tokens`)
    : null;
}

/**
 * Whether calls to unpriced models are charged an assumed price, as they are in the mission of an Agora API key. The
 * mission's budget then counts that price too.
 */
export function usesAssumedPrice({ owner, unpricedModels }: MissionRecord): boolean {
  return isKeyId(owner) && unpricedModels.length > 0;
}

export function turnLimitReached({ limits, turnsUsed }: MissionRecord): Pause | null {
  return turnsUsed >= limits.maxTurns ? reached('maxTurns', `Its agents have had ${turnsUsed} turns`) : null;
}

export function agentLimitReached({ limits, agentCount }: MissionRecord): Pause | null {
  return agentCount >= limits.maxAgents
    ? reached('maxAgents', `It has ${agentCount} agents, and another is wanted`)
    : null;
}

function reached(reason: Pause['reason'], what: string): Pause {
  return { reason, detail: `${what}. Raise ${reason} to go on.` };
}

export function charge(mission: MissionRecord, agent: AgentRecord, usage: Usage): void {
  const tokens = usage.inputTokens + usage.outputTokens;
  for (const account of [mission, agent]) {
    account.tokensUsed += tokens;
    for (const part of TOKEN_PARTS) account[part] = (account[part] ?? 0) + (usage[part] ?? 0);
    account.spentUsd = roundedUsd(account.spentUsd + (usage.costUsd ?? 0));
  }
  mission.modelCalls++;
  if (usage.costUsd === null) countUnpriced(mission, agent, 1);
  if (usage.costUsd === null && !mission.unpricedModels.includes(usage.model)) {
    mission.unpricedModels.push(usage.model);
  }
  const pause = spendingLimitReached(mission);
  if (pause) pauseFor(mission, pause);
}

/** Counts model calls whose cost was never reported. `calls` is -1 when one reports its cost after all. */
export function countLost(mission: MissionRecord, agent: AgentRecord, calls: number): void {
  if (calls === 0) return;
  mission.lostCalls += calls;
  countUnpriced(mission, agent, calls);
}

function countUnpriced(mission: MissionRecord, agent: AgentRecord, calls: number): void {
  // Leave the count unset on an older record that lacks it. `costOfSpending` then uses the mission's caveats instead.
  for (const account of [mission, agent])
    if (account.unpricedCalls !== undefined) account.unpricedCalls += calls;
}

/** The mission's spending as text, such as "$0.25", or "≥ $0.25" while the cost of any call is unknown. */
export function spentText(mission: MissionRecord, digits: number): string {
  return `${caveatsOf(mission).length > 0 ? '≥ ' : ''}$${mission.spentUsd.toFixed(digits)}`;
}

export function caveatsOf(mission: MissionRecord): string[] {
  const { unpricedModels, lostCalls } = mission;
  const held = usesAssumedPrice(mission)
    ? `the budget counts $${ASSUMED_CALL_USD} for each`
    : 'the token limit holds them and the budget does not';
  const calls = lostCalls === 1 ? '1 model call was' : `${lostCalls} model calls were`;
  return [
    ...unpricedModels.map((model) => `Calls to ${model} have no price, so ${held}.`),
    ...(lostCalls > 0 ? [`${calls} cut off before the cost was known, and may have been billed.`] : []),
  ];
}
