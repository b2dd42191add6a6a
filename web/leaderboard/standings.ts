/** Ratings as they are shown: in groups, ranked, and told apart. */
import type { Rating } from '#contracts';

export interface Standing extends Rating {
  /** Within its group. Ratings that read the same share a rank. */
  rank: number;
  /** Whether another version of this agent is rated too. */
  hasSiblings: boolean;
}

/** Gives each group, the largest first and its best agent first. */
export function groupsOf(ratings: readonly Rating[]): Standing[][] {
  const numbers = [...new Set(ratings.map(({ group }) => group))].sort((a, b) => a - b);
  return numbers.map((number) => {
    const members = ratings.filter(({ group }) => group === number).sort((a, b) => b.rating - a.rating);
    return members.map((member) => ({
      ...member,
      rank: 1 + members.filter(({ rating }) => Math.round(rating) > Math.round(member.rating)).length,
      hasSiblings: ratings.filter(({ agent }) => agent === member.agent).length > 1,
    }));
  });
}

export function keyOf({ agent, config_id }: Pick<Rating, 'agent' | 'config_id'>): string {
  return `${agent} ${config_id}`;
}

export function nameOf({ agent, config_id, hasSiblings }: Standing): string {
  return hasSiblings ? `${agent} (${config_id.slice(0, 6)})` : agent;
}
