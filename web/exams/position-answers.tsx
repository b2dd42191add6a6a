import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { type AnswerOutcome, heightOf, type Moves, playerAt, ROWS, type ShownAnswer } from '#contracts';
import { Board, ColumnNumbers } from '../board/board.tsx';
import { Disc } from '../board/disc.tsx';
import { centreOf } from '../board/geometry.ts';
import { api } from '../client/api.ts';
import { AttemptDetails } from '../match/attempt-view.tsx';
import { Badge, type Tone } from '../ui/badge.tsx';
import { IN_REPORT } from '../ui/in-report.ts';
import { TextLink } from '../ui/links.tsx';
import { themeName } from './wording.ts';

const OUTCOMES: Record<AnswerOutcome, [name: string, tone: Tone]> = {
  right: ['Right', 'good'],
  wrong: ['Wrong', 'bad'],
  illegal: ['Full column', 'warn'],
  unreadable: ['Unreadable', 'warn'],
  cut_off: ['Cut off', 'warn'],
  timeout: ['Timed out', 'warn'],
  crashed: ['Crashed', 'warn'],
};

/** One position as a list item, with one agent's answer to it or several agents' side by side. */
export function PositionAnswers({ answers }: { answers: ShownAnswer[] }): ReactNode {
  const [first] = answers;
  if (!first) return null;
  const { moves, best_columns, level, theme } = first.position;
  const wrongColumns = uniq(
    answers.flatMap(({ column, outcome }) => (outcome === 'right' ? [] : (column ?? []))),
  );
  return (
    <li className="grid grid-cols-1 gap-x-6 gap-y-3 p-4 sm:grid-cols-[13rem_minmax(0,1fr)]">
      <div className="max-sm:max-w-64">
        <Board moves={moves} still>
          {best_columns.map((column) => (
            <ColumnMark key={column} moves={moves} column={column} isRight />
          ))}
          {wrongColumns.map((column) => (
            <ColumnMark key={column} moves={moves} column={column} isRight={false} />
          ))}
        </Board>
        <ColumnNumbers />
      </div>
      <div className="min-w-0 space-y-3">
        <div>
          <h3 className="font-semibold">
            Position {first.number + 1}{' '}
            <span className="font-normal text-muted">
              · Level {level} · {themeName(theme)}
            </span>
          </h3>
          <p className="flex items-center gap-1.5 text-muted">
            <Disc player={playerAt(moves.length)} /> to move. The right column is {best_columns.join(' or ')}.
          </p>
        </div>
        <div className="grid grid-cols-1 gap-x-6 gap-y-4 md:grid-cols-2 md:*:only:col-span-2">
          {answers.map((answer) => (
            <Answer key={answer.agent} answer={answer} />
          ))}
        </div>
      </div>
    </li>
  );
}

/** A tick or an exclamation mark where a disc would land. The square sets it apart from the discs. */
function ColumnMark({
  moves,
  column,
  isRight,
}: {
  moves: Moves;
  column: number;
  isRight: boolean;
}): ReactNode {
  const { x, y } = centreOf([Math.min(heightOf(moves, column), ROWS - 1), column]);
  return (
    <g transform={`translate(${x} ${y})`} data-mark={isRight ? 'right' : 'chosen'} data-column={column}>
      <rect
        x={-42}
        y={-42}
        width={84}
        height={84}
        rx={18}
        className={isRight ? 'fill-good' : 'fill-ink'}
        stroke="white"
        strokeWidth={6}
      />
      <path
        d={isRight ? 'M-20 2-6 16 20-14' : 'M0-22V4M0 21v1'}
        strokeWidth={12}
        strokeLinecap="round"
        strokeLinejoin="round"
        className="fill-none stroke-surface"
      />
    </g>
  );
}

function Answer({ answer }: { answer: ShownAnswer }): ReactNode {
  const { agent, column, outcome, detail, attempt, reused_from } = answer;
  const [name, tone] = OUTCOMES[outcome];
  return (
    <div className="min-w-0 space-y-1.5">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={tone}>{name}</Badge>
        <span className="min-w-0 wrap-anywhere">
          <span className="font-semibold">{agent}</span>{' '}
          {column === null ? 'named no column' : `chose column ${column}`}
        </span>
        {reused_from && !IN_REPORT && (
          <span className="text-xs">
            <TextLink to="/exams/$id" params={{ id: reused_from }}>
              From an earlier exam
            </TextLink>
          </span>
        )}
      </p>
      {detail && <p className="text-muted wrap-anywhere">{detail}</p>}
      {attempt && (
        <AttemptDetails
          attempt={attempt}
          isStderrOpen={outcome === 'crashed'}
          fetchWhole={async () => (await api.examAnswer(answer)).attempt}
        />
      )}
    </div>
  );
}
