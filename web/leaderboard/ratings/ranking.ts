/** Groups and ranks ratings for display, and gives different versions of one agent different names. */
import { hasOtherModels, type Rating, rankOf } from '#contracts';

export interface RankedRating extends Rating {
  rank: number;
  /** Whether another configuration of this agent is rated too. */
  hasSiblings: boolean;
  hasOtherModels: boolean;
}

/** Splits the ratings into their groups, largest group first. Each group is sorted best first. */
export function groupsOf(ratings: readonly Rating[]): RankedRating[][] {
  const numbers = [...new Set(ratings.map(({ group }) => group))].sort((a, b) => a - b);
  return numbers.map((number) => {
    const members = ratings.filter(({ group }) => group === number).sort((a, b) => b.rating - a.rating);
    return members.map((member) => ({
      ...member,
      rank: rankOf(member, members),
      hasSiblings: ratings.some(
        ({ agent, config_id }) => agent === member.agent && config_id !== member.config_id,
      ),
      hasOtherModels: hasOtherModels(member, ratings),
    }));
  });
}

export function keyOf({ agent, config_id, model }: Pick<Rating, 'agent' | 'config_id' | 'model'>): string {
  return `${agent} ${config_id} ${model}`;
}

export function nameOf({ agent, config_id, model, hasSiblings, hasOtherModels }: RankedRating): string {
  const marks = [hasSiblings && config_id.slice(0, 6), hasOtherModels && model].filter(Boolean);
  return marks.length > 0 ? `${agent} (${marks.join(', ')})` : agent;
}
