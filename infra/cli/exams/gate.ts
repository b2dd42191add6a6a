/** The rule of `agora compare --require`. */
import { type ComparisonView, counted, type Verdict, verdictText } from '#contracts';

export const REQUIREMENTS = { better: ['better'], 'not-worse': ['better', 'same'] } satisfies Record<
  string,
  Verdict[]
>;
export type Requirement = keyof typeof REQUIREMENTS;

type Judged = Pick<ComparisonView, 'status' | 'verdict' | 'agents' | 'crashes' | 'voided'>;

/** Why A does not meet the requirement, or null if it does. Only a verdict passes, so that a gate fails when in doubt. */
export function whyUnmet(
  requirement: Requirement,
  { status, verdict, agents, crashes, voided }: Judged,
): string | null {
  // Check crashes first: two agents that both crash have the same score.
  if (crashes[0] > 0) return `${agents[0]} crashed ${counted(crashes[0], 'time')}`;
  if (voided) return 'the comparison is void';
  if (status !== 'finished')
    return `the comparison ${status === 'cancelled' ? 'was' : 'is'} ${status}, and has no verdict`;
  const passing: Verdict[] = REQUIREMENTS[requirement];
  return passing.includes(verdict) ? null : verdictText(verdict, agents);
}
