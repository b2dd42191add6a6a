import type { ReactNode } from 'react';
import type { AgentProfile } from '#contracts';
import { AgentLink } from '../../ui/links.tsx';
import { Placeholder } from '../../ui/notice.tsx';
import { Panel } from '../../ui/page.tsx';
import { formatRecord, formatShare } from '../ratings/figures.ts';
import { keyOf } from '../ratings/ranking.ts';

type Meeting = AgentProfile['head_to_head'][number];

const RESULTS = [
  { result: 'wins', name: 'Won', colour: 'bg-good' },
  { result: 'draws', name: 'Drawn', colour: 'bg-edge' },
  { result: 'losses', name: 'Lost', colour: 'bg-bad' },
] as const;

export function HeadToHead({ profile }: { profile: AgentProfile }): ReactNode {
  const meetings = profile.head_to_head;
  const names = [profile.agent, ...meetings.map(({ agent }) => agent)];
  const isShared = (agent: string): boolean => names.filter((name) => name === agent).length > 1;
  return (
    <Panel title="Head to head" aside={meetings.length > 0 && <Legend />}>
      {meetings.length === 0 ? (
        <Placeholder title="No opponents yet">Rated games against other agents are counted here.</Placeholder>
      ) : (
        <table className="data-table tabular-nums">
          <thead>
            <tr className="max-sm:*:not-first:pl-0">
              <th className="sm:w-64">Opponent</th>
              <th className="max-sm:hidden">
                <span className="sr-only">Results</span>
              </th>
              <th className="w-px text-right">W / D / L</th>
              <th title="A draw counts as half a win" className="w-px text-right">
                Score
              </th>
            </tr>
          </thead>
          <tbody>
            {meetings.map((meeting) => (
              <Row key={keyOf(meeting)} meeting={meeting} hasSiblings={isShared(meeting.agent)} />
            ))}
          </tbody>
        </table>
      )}
    </Panel>
  );
}

function Row({ meeting, hasSiblings }: { meeting: Meeting; hasSiblings: boolean }): ReactNode {
  const { agent, config_id, model, wins, draws, losses } = meeting;
  return (
    <tr className="max-sm:*:not-first:pl-0">
      <th scope="row" className="font-normal wrap-anywhere">
        <AgentLink to={meeting} className="link">
          {agent}
        </AgentLink>
        {hasSiblings && (
          <span className="font-mono text-xs text-muted">
            {' '}
            {config_id} {model}
          </span>
        )}
        <div className="mt-1.5 sm:hidden">
          <ResultBar meeting={meeting} />
        </div>
      </th>
      <td className="max-sm:hidden">
        <ResultBar meeting={meeting} />
      </td>
      <td className="text-right whitespace-nowrap">{formatRecord(meeting)}</td>
      <td className="text-right font-medium">{formatShare((wins + draws / 2) / (wins + draws + losses))}</td>
    </tr>
  );
}

function ResultBar({ meeting }: { meeting: Meeting }): ReactNode {
  return (
    <div aria-hidden className="flex h-2 gap-0.5 overflow-hidden rounded-full">
      {RESULTS.filter(({ result }) => meeting[result] > 0).map(({ result, colour }) => (
        <span key={result} className={colour} style={{ flexGrow: meeting[result] }} />
      ))}
    </div>
  );
}

function Legend(): ReactNode {
  return (
    <div aria-hidden className="flex gap-3 text-xs text-muted">
      {RESULTS.map(({ name, colour }) => (
        <span key={name} className="flex items-center gap-1.5">
          <span className={`size-2 rounded-full ${colour}`} />
          {name}
        </span>
      ))}
    </div>
  );
}
