/** The page of all exams and the page of all comparisons, each with its form. */
import type { UseQueryResult } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import type { ComponentType, ReactNode } from 'react';
import {
  type ComparisonView,
  comparisonViewSchema,
  counted,
  type ExamSummary,
  examSummarySchema,
  hasEnded,
  type Listing,
} from '#contracts';
import { useRunList } from '../client/runs.ts';
import { RunRow } from '../runs/run-row.tsx';
import { type Candidates, StartPanel } from '../runs/start-form.tsx';
import { verdictOf } from '../runs/wording.ts';
import { formatCount } from '../ui/format.ts';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { Paging, Rows } from '../ui/rows.tsx';
import { NewComparison, NewExam } from './forms.tsx';
import { titleOf, unitOf } from './wording.ts';

const PAGE_SIZE = 10;

const PAGES = {
  exam: {
    title: 'Exams',
    summary: 'Score agents on positions whose answers are known, with far fewer calls than games take.',
    hint: 'Tick an agent to start one. The built-in bots need no key and cost nothing.',
    form: NewExam,
  },
  comparison: {
    title: 'Comparisons',
    summary: 'Find out whether one agent is better than another, and stop as soon as that is known.',
    hint: 'Choose two agents to start one. The built-in bots need no key and cost nothing.',
    form: NewComparison,
  },
} satisfies Record<string, { title: string; summary: string; hint: string; form: ComponentType<Candidates> }>;

export function ExamsPage(): ReactNode {
  const { cursor } = useSearch({ from: '/exams' });
  const list = useRunList('exam', examSummarySchema, { cursor, limit: PAGE_SIZE });
  return <ListPage kind="exam" list={list} cursor={cursor} renderRow={examRow} />;
}

export function ComparisonsPage(): ReactNode {
  const { cursor } = useSearch({ from: '/comparisons' });
  const list = useRunList('comparison', comparisonViewSchema, { cursor, limit: PAGE_SIZE });
  return <ListPage kind="comparison" list={list} cursor={cursor} renderRow={comparisonRow} />;
}

interface ListPageProps<Run> {
  kind: keyof typeof PAGES;
  list: UseQueryResult<Listing<Run>>;
  cursor: string | undefined;
  renderRow: (run: Run) => ReactNode;
}

function ListPage<Run extends { id: string }>({
  kind,
  list,
  cursor,
  renderRow,
}: ListPageProps<Run>): ReactNode {
  const { title, summary, hint, form } = PAGES[kind];
  const empty = <Placeholder title={cursor ? `No older ${kind}s` : `No ${kind}s yet`}>{hint}</Placeholder>;
  return (
    <Page title={title} summary={summary} actions={<Tabs />}>
      <StaleNotice query={list} />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[27rem_minmax(0,1fr)]">
        <StartPanel kind={kind} form={form} />
        <Panel title={`All ${kind}s`}>
          <Loaded query={list} what={`${kind}s`} empty={empty}>
            {({ items }) => <Rows items={items} keyOf={({ id }) => id} renderRow={renderRow} />}
          </Loaded>
          <Paging cursor={cursor} nextCursor={list.data?.nextCursor} />
        </Panel>
      </div>
    </Page>
  );
}

function Tabs(): ReactNode {
  return (
    <nav
      aria-label="Exams and comparisons"
      className="flex gap-1 rounded-lg border border-line bg-sunken p-1"
    >
      {(['exam', 'comparison'] as const).map((kind) => (
        <Link
          key={kind}
          to={`/${kind}s`}
          activeOptions={{ includeSearch: false }}
          className="rounded-md px-3 py-1.5 font-medium text-muted hover:text-ink aria-[current=page]:bg-surface aria-[current=page]:text-ink aria-[current=page]:shadow-sm"
        >
          {PAGES[kind].title}
        </Link>
      ))}
    </nav>
  );
}

function examRow(exam: ExamSummary): ReactNode {
  const { agents, answered, total, seed, comparison } = exam;
  return (
    <RunRow
      kind="exam"
      run={exam}
      title={titleOf(exam)}
      subtitle={comparison ? verdictOf({ ...comparison, agents }, hasEnded(exam)) : agents.join(', ')}
      facts={[
        comparison ? counted(answered, 'answer') : `${formatCount(answered)} of ${counted(total, 'answer')}`,
        `seed ${seed}`,
      ]}
      progress={{ label: 'Answers given', value: answered, max: total }}
    />
  );
}

function comparisonRow(comparison: ComparisonView): ReactNode {
  const { agents, method, pairs, max_pairs, calls } = comparison;
  return (
    <RunRow
      kind="comparison"
      run={comparison}
      title={agents.join(' against ')}
      subtitle={verdictOf(comparison, hasEnded(comparison))}
      facts={[
        counted(method === 'games' ? 2 * pairs : pairs, method === 'games' ? 'game' : 'position'),
        counted(calls, 'call'),
      ]}
      progress={{ label: `${unitOf(comparison)} done`, value: pairs, max: max_pairs }}
    />
  );
}
