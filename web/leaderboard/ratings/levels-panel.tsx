import type { ReactNode } from 'react';
import {
  counted,
  isTacticalProvisional,
  levelResultOf,
  levelsMetBy,
  type Rating,
  TACTICAL_NOTE,
} from '#contracts';
import { Panel } from '../../ui/page.tsx';
import { formatShare, NONE } from './figures.ts';

interface LevelsPanelProps {
  title: string;
  rows: { name: string; rating: Rating }[];
}

/** Each player's accuracy at each level. It shows nothing until a player has met a position with a level. */
export function LevelsPanel({ title, rows }: LevelsPanelProps): ReactNode {
  const levels = levelsMetBy(rows.map(({ rating }) => rating));
  if (levels.length === 0) return null;
  return (
    <Panel title={title}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll the table */}
      <div tabIndex={0} className="overflow-x-auto">
        <table aria-label={title} className="data-table tabular-nums">
          <thead>
            <tr className="whitespace-nowrap *:px-2 *:first:pl-4 *:last:pr-4">
              <th>Agent</th>
              {levels.map((level) => (
                <th key={level} className="text-right">
                  Level {level}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ name, rating }) => (
              <tr key={name} className="*:px-2 *:py-2 *:first:pl-4 *:last:pr-4">
                <th scope="row" className="min-w-28 wrap-anywhere">
                  {name}
                  {isTacticalProvisional(rating) && (
                    <span className="block text-xs font-normal text-muted">provisional</span>
                  )}
                </th>
                {levels.map((level) => (
                  <LevelCell key={level} {...levelResultOf(rating, level)} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="border-t border-line px-4 py-2.5 text-xs text-muted">
        A position’s level is the plies of look-ahead that its answer needs: 1 is a win in one, and 2 is a
        block. {TACTICAL_NOTE}
      </p>
    </Panel>
  );
}

function LevelCell({ moves, accuracy }: { moves: number; accuracy: number | null }): ReactNode {
  if (accuracy === null) return <td className="text-right text-muted">{NONE}</td>;
  return (
    <td className="text-right whitespace-nowrap">
      {formatShare(accuracy)}
      <span className="block text-xs text-muted">{counted(moves, 'move')}</span>
    </td>
  );
}
