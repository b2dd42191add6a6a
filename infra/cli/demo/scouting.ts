/** The demo's subject: made-up matches of a made-up bot, and what the squad writes about them. */

export const GOAL =
  'Write a scouting report on the Connect Four bot "rook", from its matches in matches.csv.';

export const MATCHES_CSV = `match,rook_plays,first_column,result
1,first,3,won
2,second,3,lost
3,first,3,won
4,second,0,won
5,first,3,won
6,second,3,lost
7,first,3,lost
8,second,6,won
9,first,3,won
10,second,3,lost
11,first,3,won
12,second,1,won
13,first,3,won
14,second,3,won
15,first,3,won
16,second,3,lost
`;

export const TO_DO = '- To do: the openings';
const CENTRE = '3';

interface Match {
  seat: string;
  column: string;
  hasWon: boolean;
}

function matchesIn(csv: string): Match[] {
  return [...csv.matchAll(/^\d+,(\w+),(\d),(\w+)$/gm)].map(([, seat = '', column = '', result]) => ({
    seat,
    column,
    hasWon: result === 'won',
  }));
}

function recordIn(matches: Match[]): string {
  return `won ${matches.filter(({ hasWon }) => hasWon).length} of ${matches.length}`;
}

export function seatFindings(csv: string): string {
  const record = (wanted: string): string => recordIn(matchesIn(csv).filter(({ seat }) => seat === wanted));
  return `- Moving first, rook ${record('first')}.\n- Moving second, it ${record('second')}.`;
}

export function openingFindings(csv: string): string {
  const replies = matchesIn(csv).filter(({ seat }) => seat === 'second');
  return [
    `- Against an opening in the centre, it ${recordIn(replies.filter(({ column }) => column === CENTRE))}.`,
    `- Against any other opening, it ${recordIn(replies.filter(({ column }) => column !== CENTRE))}.`,
  ].join('\n');
}

export function reportOn(findings: string): string {
  return [
    '# Scouting report: rook',
    '**Take the first move, and open in the centre.** That is where rook loses.',
    '## Evidence',
    findings.trim(),
    '## Limits',
    'The sample is small, and it was made up for this demo.',
  ].join('\n\n');
}
