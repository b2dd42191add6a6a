/** Parses and checks the input of the mission forms. */
import {
  accept,
  goalSchema,
  type Limits,
  limitsSchema,
  MAX_FILE_BYTES,
  MAX_MISSION_BYTES,
  MAX_MISSION_FILES,
  type MissionSummary,
  missionPath,
  type Result,
  refuse,
} from '#contracts';
import { formatBytes } from '../common/wording.ts';

export type LimitName = keyof Limits;
export type LimitsDraft = Partial<Record<LimitName, string>>;
export const LIMIT_NAMES = limitsSchema.keyof().options;

/** Parses one limit's field; empty gives undefined. A comma is refused, as 1,500 means 1500 or 1.5 depending on the country. */
export function readLimit(draft: LimitsDraft, name: LimitName): Result<number | undefined> {
  const text = draft[name]?.trim() ?? '';
  if (text === '') return accept(undefined);
  const digits = name === 'maxBudgetUsd' ? text.replace(/^\$/, '') : text;
  const read = limitsSchema.shape[name].safeParse(/^\d*\.?\d+$/.test(digits) ? Number(digits) : null);
  return read.success ? accept(read.data) : refuse(400, `It ${read.error.issues[0]?.message}.`);
}

/** Parses all the limits that were filled in, or returns null if any field is invalid. */
export function readLimits(draft: LimitsDraft): Partial<Limits> | null {
  const limits: Partial<Limits> = {};
  for (const name of LIMIT_NAMES) {
    const read = readLimit(draft, name);
    if (!read.ok) return null;
    if (read.value !== undefined) limits[name] = read.value;
  }
  return limits;
}

type Usage = Pick<MissionSummary, 'limits' | 'spentUsd' | 'tokensUsed' | 'agentCount' | 'turnsUsed'>;

function usedOf({ spentUsd, tokensUsed, agentCount, turnsUsed }: Usage): Limits {
  return { maxBudgetUsd: spentUsd, maxTokens: tokensUsed, maxAgents: agentCount, maxTurns: turnsUsed };
}

/** Suggests a new limit: twice the current limit, or twice the usage if that is higher. */
export function raisedLimit(mission: Usage, name: LimitName): number {
  const doubled = 2 * Math.max(mission.limits[name], usedOf(mission)[name]);
  return Math.min(Math.ceil(doubled * 100 - 1e-6) / 100, limitsSchema.shape[name].maxValue ?? doubled);
}

/** Why a goal, an amendment or an answer is invalid. An empty text gets no message, because the user has yet to type it. */
export function textProblem(text: string): string | undefined {
  const issue = text.trim() === '' ? undefined : goalSchema.safeParse(text).error?.issues[0];
  return issue && `It ${issue.message}.`;
}

export function isValidText(text: string): boolean {
  return goalSchema.safeParse(text).success;
}

interface Sized {
  path: string;
  size: number;
}

/** Why these files cannot be added to a mission, or undefined if they can. A file replaces one with the same path. */
export function filesProblem(added: readonly Sized[], held: readonly Sized[] = []): string | undefined {
  const sizes = new Map(held.map(({ path, size }) => [path, size]));
  for (const { path, size } of added) {
    const read = missionPath(path);
    if (!read.ok) return read.problem.detail;
    if (size > MAX_FILE_BYTES) return `${path} is over ${formatBytes(MAX_FILE_BYTES)}, the most for a file.`;
    sizes.set(read.value, size);
  }
  if (sizes.size > MAX_MISSION_FILES) {
    return `That makes ${sizes.size} files, and a mission holds at most ${MAX_MISSION_FILES}.`;
  }
  const bytes = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  return bytes > MAX_MISSION_BYTES
    ? `That makes ${formatBytes(bytes)}, and a mission holds at most ${formatBytes(MAX_MISSION_BYTES)}.`
    : undefined;
}
