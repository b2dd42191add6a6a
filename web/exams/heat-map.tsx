import { clamp, uniq } from 'es-toolkit';
import type { ComponentType, ReactNode } from 'react';
import { type ExamResult, type ExamScore, type ExamView, type Theme, themeSchema } from '#contracts';
import { formatScore } from '../runs/wording.ts';
import { themeName } from './wording.ts';

/** A cell of an agent's heat map. A level's total has no theme, and a theme's total has no level. */
interface HeatCell {
  agent: string;
  level?: number;
  theme?: Theme;
}

export interface CellLinkProps {
  examId: string;
  cell: HeatCell;
  className: string;
  children: ReactNode;
}

interface HeatMapsProps {
  exam: ExamView;
  /** Wraps each cell's content in a link to its positions. */
  CellLink?: ComponentType<CellLinkProps>;
}

/** One hue, so that the order of the shades survives any colour blindness. The strongest still contrasts with the text. */
function shadeOf(score: number): string {
  return `color-mix(in srgb, var(--color-accent) ${7 + 0.45 * clamp(score, 0, 100)}%, var(--color-surface))`;
}

/** A table of level by theme for each agent, all with the same axes. It fetches nothing and needs no router. */
export function HeatMaps({ exam, CellLink }: HeatMapsProps): ReactNode {
  const cells = exam.results.flatMap((result) => result.by_level_and_theme).filter((cell) => cell.answered);
  const levels = uniq(cells.map(({ level }) => level)).toSorted((a, b) => a - b);
  const themes = themeSchema.options.filter((theme) => cells.some((cell) => cell.theme === theme));
  return (
    <div className="space-y-4 p-4">
      <div className="flex flex-wrap gap-x-8 gap-y-5 *:grow">
        {exam.results.map((result) => (
          <HeatMap
            key={result.agent}
            examId={exam.id}
            result={result}
            levels={levels}
            themes={themes}
            CellLink={CellLink}
          />
        ))}
      </div>
      <Legend />
    </div>
  );
}

interface HeatMapProps extends Pick<HeatMapsProps, 'CellLink'> {
  examId: string;
  result: ExamResult;
  levels: number[];
  themes: Theme[];
}

function scoreAt(result: ExamResult, { level, theme }: HeatCell): ExamScore | undefined {
  if (!theme) return level ? result.by_level.find((cell) => cell.level === level) : result;
  if (!level) return result.by_theme.find((cell) => cell.theme === theme);
  return result.by_level_and_theme.find((cell) => cell.level === level && cell.theme === theme);
}

function HeatMap({ examId, result, levels, themes, CellLink }: HeatMapProps): ReactNode {
  const { agent } = result;
  return (
    <div className="min-w-0">
      <h3 className="mb-1 font-semibold wrap-anywhere">{agent}</h3>
      <div tabIndex={CellLink ? undefined : 0} className="relative overflow-x-auto">
        <table
          aria-label={`${agent} by level and theme`}
          className="w-full text-center text-[10px] sm:table-fixed sm:text-xs"
        >
          <thead>
            <tr className="text-muted *:h-7 *:font-medium max-sm:*:pb-1 max-sm:*:align-bottom">
              <th scope="col" className="w-8 text-left sm:w-10">
                Level
              </th>
              {[...themes, undefined].map((theme) => (
                <th key={theme ?? 'all'} scope="col" aria-label={theme ? undefined : 'All themes'}>
                  <span className="inline-block max-sm:rotate-180 max-sm:[writing-mode:vertical-rl]">
                    {theme ? themeName(theme) : 'All'}
                  </span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...levels, undefined].map((level) => (
              <tr key={level ?? 'all'} className="*:p-px *:last:pl-1.5 last:*:pt-1.5">
                <th
                  scope="row"
                  aria-label={level ? `Level ${level}` : 'All levels'}
                  className="text-left font-medium text-muted"
                >
                  {level ?? 'All'}
                </th>
                {[...themes, undefined].map((theme) => (
                  <td key={theme ?? 'all'}>
                    <Cell
                      examId={examId}
                      result={result}
                      cell={{ agent, level, theme }}
                      CellLink={CellLink}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Cell({
  examId,
  result,
  cell,
  CellLink,
}: Omit<HeatMapProps, 'levels' | 'themes'> & { cell: HeatCell }): ReactNode {
  const { right, answered, score } = scoreAt(result, cell) ?? { right: 0, answered: 0, score: null };
  if (score === null) return <span className="sr-only">No positions</span>;
  const words = `${right} of ${answered} right, score ${formatScore(score)}`;
  const content = (
    <span
      title={words}
      style={{ background: shadeOf(score) }}
      className="grid h-6 min-w-8 place-items-center rounded-md px-0.5 font-medium"
    >
      <span aria-hidden>
        {right}/{answered}
      </span>
      <span className="sr-only">{words}</span>
    </span>
  );
  if (!CellLink) return content;
  return (
    <CellLink
      examId={examId}
      cell={cell}
      className="block rounded-md outline-ink -outline-offset-2 hover:outline-1 aria-[current=page]:outline-2"
    >
      {content}
    </CellLink>
  );
}

function Legend(): ReactNode {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 text-xs text-muted">
      <p>
        A cell counts the right answers. A level is how many moves ahead a player must look, counting both
        sides.
      </p>
      <p aria-hidden className="flex items-center gap-1">
        Chance
        {[0, 25, 50, 75, 100].map((score) => (
          <span key={score} style={{ background: shadeOf(score) }} className="h-3 w-5 rounded-sm" />
        ))}
        Perfect
      </p>
    </div>
  );
}
