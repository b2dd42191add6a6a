import type { ReactNode } from 'react';
import { ALL_COLUMNS, CELLS, hasStatus, type Moves, playerAt, type Value, winningCells } from '#contracts';
import { TextButton } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { SignInLink, useNeedsSignIn } from '../ui/sign-in-link.tsx';
import type { AnalysisProps } from './use-analysis-state.ts';
import { usePosition } from './use-position.ts';
import { VALUE_NAMES } from './wording.ts';

// The CSS classes of each value. Win is solid, draw outlined and loss faint, so that they differ without colour.
const LOOKS: Record<Value, string> = {
  win: 'bg-good font-semibold text-surface',
  draw: 'border border-muted font-semibold',
  loss: 'bg-bad/10 text-bad',
};

/** Shows each column's value above the board. Its height is fixed, so that the board never moves. */
export function ColumnValues({ match, playback: { ply }, analysisState }: AnalysisProps): ReactNode {
  const moves = match.moves.slice(0, ply);
  const isFinished = ply === CELLS || winningCells(moves) !== null;
  const { analysis, error } = usePosition(analysisState.isActive && !isFinished ? moves : null);
  const needsSignIn = useNeedsSignIn();
  if (!analysisState.isOn) {
    return (
      <Note>
        <TextButton onClick={analysisState.toggle}>Show each column's value</TextButton>
      </Note>
    );
  }
  if (needsSignIn) {
    return (
      <Note>
        <SignInLink className="link">Sign in to see each column's value</SignInLink>
      </Note>
    );
  }
  if (isFinished) return <Note>Step back to see each column's value.</Note>;
  if (error && !analysis) {
    const trouble = hasStatus(error, 429) ? 'The analyst is busy.' : 'No answer from the analyst.';
    return <Note title={error.message}>{trouble} This page keeps trying.</Note>;
  }
  return <Values moves={moves} columns={analysis?.columns} played={match.moves[ply]} />;
}

function Note({ title, children }: { title?: string; children: ReactNode }): ReactNode {
  return (
    <p title={title} className="caption mb-2.5 grid h-7 place-items-center rounded-md bg-sunken">
      {children}
    </p>
  );
}

interface ValuesProps {
  moves: Moves;
  columns: (Value | null)[] | undefined;
  played: number | undefined;
}

function Values({ moves, columns, played }: ValuesProps): ReactNode {
  return (
    <ol
      aria-label={`Each column's value for ${playerAt(moves.length)}`}
      aria-busy={!columns}
      className="mb-2.5 grid h-7 grid-cols-7 px-[2%] text-xs font-medium"
    >
      {ALL_COLUMNS.map((column) => {
        const value = columns?.[column];
        const name = value ? VALUE_NAMES[value] : 'Full';
        const isPlayed = column === played;
        const label = `Column ${column}: ${columns ? name : 'solving'}${isPlayed ? ', played next' : ''}`;
        const look = value ? LOOKS[value] : columns ? 'text-muted' : 'bg-sunken motion-safe:animate-pulse';
        return (
          <li
            key={column}
            aria-label={label}
            title={label}
            className={`relative mx-0.5 grid place-items-center rounded-md lg:mx-1.5 ${look}`}
          >
            {columns && name}
            {isPlayed && (
              <Icon name="pointer" className="absolute -bottom-2.5 size-2.5 text-ink *:fill-current" />
            )}
          </li>
        );
      })}
    </ol>
  );
}
