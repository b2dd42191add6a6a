/** What stops a mission from spending more. */
import { ASSUMED_CALL_USD, isKeyId, type Pause, roundedUsd, type Usage } from '#contracts';
import type { AgentRecord, MissionRecord } from './records.ts';

/** Pauses a running mission. One that is already paused keeps its reason. */
export function pauseFor(mission: MissionRecord, pause: Pause): void {
  if (mission.status !== 'running') return;
  mission.status = 'paused';
  mission.pause = pause;
}

/** Something has happened, so a squad that had nothing to do may have again. */
export function unstall(mission: MissionRecord): void {
  mission.nudges = 0;
  if (mission.pause?.reason !== 'stalled') return;
  mission.status = 'running';
  mission.pause = null;
}

export function spendingLimitReached(mission: MissionRecord): Pause | null {
  const { limits, spentUsd, tokensUsed, modelCalls } = mission;
  if (spentUsd >= limits.maxBudgetUsd) {
    return reached('maxBudgetUsd', `It has spent $${spentUsd.toFixed(4)} of its $${limits.maxBudgetUsd}`);
  }
  if (isPricedByGuess(mission) && roundedUsd(modelCalls * ASSUMED_CALL_USD) >= limits.maxBudgetUsd) {
    return reached(
      'maxBudgetUsd',
      `At $${ASSUMED_CALL_USD} for each call, it has used up its $${limits.maxBudgetUsd}`,
    );
  }
  return tokensUsed >= limits.maxTokens
    ? reached('maxTokens', `It has used ${tokensUsed} of its ${limits.maxTokens} tokens`)
    : null;
}

/** A key is charged a guess for a model with no price, so that guess must also stop its mission. */
function isPricedByGuess({ owner, unpricedModels }: MissionRecord): boolean {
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
    account.spentUsd = roundedUsd(account.spentUsd + (usage.costUsd ?? 0));
  }
  mission.modelCalls++;
  if (usage.costUsd === null && !mission.unpricedModels.includes(usage.model)) {
    mission.unpricedModels.push(usage.model);
  }
  const pause = spendingLimitReached(mission);
  if (pause) pauseFor(mission, pause);
}

export function caveatsOf(mission: MissionRecord): string[] {
  const { unpricedModels, lostCalls } = mission;
  const held = isPricedByGuess(mission)
    ? `the budget counts $${ASSUMED_CALL_USD} for each`
    : 'the token limit holds them and the budget does not';
  const calls = lostCalls === 1 ? '1 model call was' : `${lostCalls} model calls were`;
  return [
    ...unpricedModels.map((model) => `Calls to ${model} have no price, so ${held}.`),
    ...(lostCalls > 0 ? [`${calls} cut off before the cost was known, and may have been billed.`] : []),
  ];
}
