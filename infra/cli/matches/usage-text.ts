import { costText, type MatchDetail, tokensText, usageBySide } from '#contracts';
import { seatText } from './match-text.ts';

/** One line of cost and tokens for each player. Built-in bots and humans make no calls, so they get no line. */
export function usageLines({ turns, agent_a, agent_b }: MatchDetail): string[] {
  return usageBySide(turns).map(({ player, spend, tokens }) => {
    const seat = seatText(player === 'X' ? agent_a : agent_b, player);
    return `${seat}: cost ${costText(spend)}; tokens ${tokens ? tokensText(tokens) : 'unknown'}`;
  });
}
