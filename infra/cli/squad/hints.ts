import { kebabCase } from 'es-toolkit';
import { limitsSchema, type MissionSummary, type SquadAgent } from '#contracts';
import type { StackOptions } from '../api/connect.ts';
import { commandText, isUnderNpm } from '../terminal/command-text.ts';

/** Builds the commands that output suggests. They repeat this command's --url and --token-file. */
export class Hints {
  readonly #env: NodeJS.ProcessEnv;
  readonly #stack: string;

  constructor(env: NodeJS.ProcessEnv = {}, { url, tokenFile }: StackOptions = {}) {
    this.#env = env;
    const flags = [url && ` --url ${new URL(url).origin}`, tokenFile && ` --token-file ${quoted(tokenFile)}`];
    this.#stack = flags.filter(Boolean).join('');
  }

  mission(action: string, missionId: string, more = ''): string {
    return commandText(`mission ${action} ${missionId}${more}${this.#stack}`, this.#env);
  }

  resumeAgent({ type, agentId }: Pick<SquadAgent, 'type' | 'agentId'>): string {
    return `${isUnderNpm(this.#env) ? `npm run ${type} --` : `agora ${type}`} --resume=${agentId}${this.#stack}`;
  }

  /** The command that resumes a mission. If a limit paused the mission, the command doubles that limit. */
  resumeMission(mission: MissionSummary): string {
    const { missionId, pause, limits } = mission;
    const limit = limitsSchema.keyof().options.find((name) => name === pause?.reason);
    if (!limit) return this.mission('resume', missionId);
    const used = {
      maxBudgetUsd: Math.ceil(mission.spentUsd * 100) / 100,
      maxTokens: mission.tokensUsed,
      maxAgents: mission.agentCount,
      maxTurns: mission.turnsUsed,
    };
    const doubled = 2 * Math.max(limits[limit], used[limit]);
    return this.mission('resume', missionId, ` --${kebabCase(limit)} ${doubled}`);
  }

  answer(missionId: string, questionId: string): string {
    return this.mission('answer', missionId, ` "your answer" --question ${questionId}`);
  }

  assign(missionId: string, agentId: string): string {
    return this.mission('task', missionId, ` "what to do" --agent ${agentId}`);
  }
}

function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
