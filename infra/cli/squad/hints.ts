import type { Limits, MissionSummary, SquadAgent } from '#contracts';

const LIMIT_FLAGS: Record<keyof Limits, string> = {
  maxBudgetUsd: '--max-budget-usd',
  maxTokens: '--max-tokens',
  maxAgents: '--max-agents',
  maxTurns: '--max-turns',
};
const NPM_SCRIPTS = ['agora', 'director', 'specialist'];

/** The commands to suggest, spelt so that they work where this one was typed. */
export class Hints {
  readonly #underNpm: boolean;
  readonly #url: string;

  constructor(env: NodeJS.ProcessEnv = {}, url?: string) {
    this.#underNpm = NPM_SCRIPTS.includes(env.npm_lifecycle_event ?? '');
    this.#url = url === undefined ? '' : ` --url ${new URL(url).origin}`;
  }

  mission(action: string, missionId: string, more = ''): string {
    return `${this.#underNpm ? 'npm run agora --' : 'agora'} mission ${action} ${missionId}${more}${this.#url}`;
  }

  resumeAgent({ type, agentId }: Pick<SquadAgent, 'type' | 'agentId'>): string {
    return `${this.#underNpm ? `npm run ${type} --` : `agora ${type}`} --resume=${agentId}${this.#url}`;
  }

  /** With twice the limit that was reached, if one was. */
  resumeMission(mission: MissionSummary): string {
    const { missionId, pause, limits } = mission;
    const limit = (Object.keys(LIMIT_FLAGS) as (keyof Limits)[]).find((name) => name === pause?.reason);
    if (!limit) return this.mission('resume', missionId);
    const used = {
      maxBudgetUsd: Math.ceil(mission.spentUsd * 100) / 100,
      maxTokens: mission.tokensUsed,
      maxAgents: mission.agentCount,
      maxTurns: mission.turnsUsed,
    };
    return this.mission(
      'resume',
      missionId,
      ` ${LIMIT_FLAGS[limit]} ${2 * Math.max(limits[limit], used[limit])}`,
    );
  }

  answer(missionId: string, questionId: string): string {
    return this.mission('answer', missionId, ` "your answer" --question ${questionId}`);
  }

  assign(missionId: string, agentId: string): string {
    return this.mission('task', missionId, ` "what to do" --agent ${agentId}`);
  }
}
