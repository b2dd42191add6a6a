import type { ReactNode } from 'react';
import { Facts } from '../ui/facts.tsx';
import { Panel } from '../ui/page.tsx';

const NOTES = {
  Rating:
    'Bradley–Terry on the Elo scale, allowing for the first move. A lead of 200 points means scoring about 76%. Only differences mean anything.',
  'Interval and lead':
    'The bar is the 95% interval, and a hollow dot is provisional. The lead is the difference from the next row. While its interval includes 0, the order of the two is not settled.',
  Games:
    'Every game counts towards a rating, but identical games widen its interval. Self-play, unrated and void matches do not count. A new model, prompt or bot starts a new record.',
  'Accuracy and blunders':
    'Measured against perfect play, in the games graded so far, on the moves where some column was worse. Tactical accuracy counts only the positions that a short search solves. A blunder turns a win or a draw into a loss.',
  Replies:
    'The shares of replies that stated no column, were cut off at the token limit or chose a full column, and the median time to reply. A dash means that there was nothing to measure.',
  'Tokens and cost':
    'The mean for one game. “≥” marks a lower bound: the amount is missing for some call. “Unknown” means that it is missing for all.',
};

export function ReadingGuide(): ReactNode {
  return (
    <Panel title="How to read this">
      <Facts
        facts={NOTES}
        look="glossary"
        className="grid gap-x-8 gap-y-4 p-4 sm:grid-cols-2 lg:grid-cols-3"
      />
    </Panel>
  );
}
