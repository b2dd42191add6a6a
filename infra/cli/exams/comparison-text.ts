import {
  type ComparisonView,
  costText,
  counted,
  hasEnded,
  pointsRangeText,
  pointsText,
  verdictText,
} from '#contracts';
import { runListText, runProgressText } from '../runs/run-text.ts';
import { commandText } from '../terminal/command-text.ts';

export function progressText(view: ComparisonView): string {
  return runProgressText(view, {
    share: view.status === 'finished' ? 1 : view.pairs / view.max_pairs,
    count: `${view.pairs} of at most ${sizeText(view.max_pairs, view)}`,
    outlook: view.pairs > 0 ? `difference ${pointsRangeText(view)}` : 'no result yet',
    voidNote: 'This comparison is void.',
  });
}

export function resultText(view: ComparisonView): string {
  const { id, verdict, agents, pairs, margin, calls, seed, method } = view;
  const [a, b] = agents;
  const isOutOfPairs = verdict === 'undecided' && view.status === 'finished';
  const botsNote = calls > view.spend.calls ? ', including those to built-in bots' : '';
  return [
    `${verdictText(verdict, agents)}${verdict === 'undecided' && !hasEnded(view) ? ' so far' : ''}.`,
    pairs > 0 &&
      `${a} minus ${b}: ${pointsText(view.difference)} points, with a 95% interval of ${pointsRangeText(view)} that allows for stopping early. The margin is ${margin}.`,
    pairs > 0 &&
      view.elo &&
      `In Elo: ${eloText(view.elo.difference)}, with an interval of ${eloText(view.elo.low)} to ${eloText(view.elo.high)}.`,
    `This rests on ${sizeText(pairs, view)} (seed ${seed}), and took ${counted(calls, 'call')}${botsNote}.`,
    isOutOfPairs &&
      `More ${method === 'games' ? '--pairs' : '--positions'}, or a wider --margin, may decide it.`,
    `Details: ${commandText(method === 'games' ? `history --tournament ${id}` : `exam show ${id}`)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function eloText(elo: number | null): string {
  return elo === null ? 'unbounded' : String(Math.round(elo));
}

function sizeText(count: number, { method }: ComparisonView): string {
  return method === 'games' ? `${counted(count, 'pair')} of games` : counted(count, 'position');
}

export function listText(comparisons: readonly ComparisonView[]): string {
  if (comparisons.length === 0)
    return `No comparisons yet. Try \`${commandText('compare minimax greedy')}\`.`;
  return runListText(comparisons, {
    Method: (row) => row.method,
    Verdict: (row) => row.verdict,
    Difference: (row) => pointsText(row.difference),
    Cost: (row) => costText(row.spend),
  });
}
