/** An exam's positions with their answers: one agent's, or two agents' where they differ. The selection is in the URL. */
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { groupBy, sortBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { type AnswersQuery, type ExamView, type ShownAnswer, themeSchema } from '#contracts';
import { useExamAnswers } from '../client/exams.ts';
import { SelectField } from '../ui/controls.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Panel } from '../ui/page.tsx';
import { Paging } from '../ui/rows.tsx';
import { SignInLink, useNeedsSignIn } from '../ui/sign-in-link.tsx';
import { type ExamSearch, examSearchSchema } from '../url/search.ts';
import type { CellLinkProps } from './heat-map.tsx';
import { PositionAnswers } from './position-answers.tsx';
import { themeName } from './wording.ts';

const ANCHOR = 'positions';
/** An even number, so that two agents' answers to a position are on one page. */
const ANSWERS_PER_PAGE = 10;

/** Links a cell of a heat map to all of its positions. */
export function PositionsLink({ examId, cell, ...anchor }: CellLinkProps): ReactNode {
  return (
    <Link
      to="/exams/$id"
      params={{ id: examId }}
      search={{ ...cell, show: 'all' }}
      hash={ANCHOR}
      activeOptions={{ exact: true }}
      {...anchor}
    />
  );
}

interface SelectionProps {
  exam: ExamView;
  selection: ExamSearch;
}

export function PositionsPanel({ exam }: { exam: ExamView }): ReactNode {
  const linked = useSearch({ from: '/exams/$id' });
  const agent = exam.agents.find((id) => id === linked.agent) ?? exam.agents[0];
  const versus = exam.agents.find((id) => id === linked.versus && id !== agent);
  const selection = { ...linked, agent, versus };
  return (
    <div id={ANCHOR} className="scroll-mt-4">
      <Panel title="Positions">
        {useNeedsSignIn() ? (
          <Placeholder icon="lock" title="Sign in to see the answers" action={<SignInLink />}>
            They hold the agents' prompts and replies, so they need the token.
          </Placeholder>
        ) : (
          <>
            <Filters exam={exam} selection={selection} />
            <Positions key={JSON.stringify(selection)} exam={exam} selection={selection} />
          </>
        )}
      </Panel>
    </div>
  );
}

function Filters({ exam, selection }: SelectionProps): ReactNode {
  const navigate = useNavigate({ from: '/exams/$id' });
  const { agent, versus, show, level, theme } = selection;
  const select = (change: Partial<Record<keyof ExamSearch, string>>): void => {
    const search = examSearchSchema.parse({ ...selection, cursor: undefined, ...change });
    void navigate({ search, resetScroll: false });
  };
  const levels = new Set(exam.results.flatMap(({ by_level }) => by_level.map((row) => row.level)));
  const others = exam.agents.filter((id) => id !== agent);
  return (
    <div className="grid grid-cols-2 gap-x-3 gap-y-1.5 border-b border-line px-4 pt-3 pb-2 max-sm:*:nth-[-n+2]:col-span-2 md:grid-cols-[1fr_1.5fr_1fr_1fr]">
      <SelectField
        label="Agent"
        value={agent}
        options={exam.agents.map((id) => [id, id])}
        onChange={(id) => select({ agent: id })}
      />
      <SelectField
        label="Show"
        value={versus ? `versus ${versus}` : (show ?? 'wrong')}
        options={[
          ['wrong', 'What it got wrong'],
          ['all', 'All its answers'],
          ...others.map((id) => [`versus ${id}`, `Where it differs from ${id}`] as const),
        ]}
        onChange={(choice) =>
          select({ show: choice, versus: others.find((id) => choice === `versus ${id}`) })
        }
      />
      <SelectField
        label="Level"
        value={level ?? ''}
        options={[
          ['', 'Every level'],
          ...[...levels].toSorted((a, b) => a - b).map((each) => [String(each), `Level ${each}`] as const),
        ]}
        onChange={(each) => select({ level: each })}
      />
      <SelectField
        label="Theme"
        value={theme ?? ''}
        options={[
          ['', 'Every theme'],
          ...themeSchema.options.map((each) => [each, themeName(each)] as const),
        ]}
        onChange={(each) => select({ theme: each })}
      />
    </div>
  );
}

function queryOf({ versus, show, ...filters }: ExamSearch): AnswersQuery {
  const outcome = versus || show === 'all' ? undefined : 'not_right';
  return { ...filters, outcome, differs_from: versus, limit: ANSWERS_PER_PAGE };
}

function Positions({ exam, selection }: SelectionProps): ReactNode {
  const { agent, versus, show, cursor } = selection;
  const answers = useExamAnswers(exam, queryOf(selection));
  const nothing = show === 'all' ? `${agent} has no answers` : `${agent} got nothing wrong`;
  const empty = (
    <Placeholder title="No such positions">
      {versus ? `${agent} and ${versus} do not differ` : nothing} in this selection.
    </Placeholder>
  );
  const byPosition = (items: ShownAnswer[]): [string, ShownAnswer[]][] =>
    Object.entries(
      groupBy(sortBy(items, [(answer) => Number(answer.agent !== agent)]), ({ number }) => number),
    );
  return (
    <>
      <Loaded query={answers} what="the answers" empty={empty}>
        {({ items }) => (
          <ul className="divide-y divide-line">
            {byPosition(items).map(([number, given]) => (
              <PositionAnswers key={number} answers={given} />
            ))}
          </ul>
        )}
      </Loaded>
      <Paging
        cursor={cursor}
        nextCursor={answers.data?.nextCursor}
        labels={['First', 'Next']}
        hash={ANCHOR}
      />
    </>
  );
}
