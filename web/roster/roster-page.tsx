import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { counted, type RosterEntry } from '#contracts';
import { useRoster } from '../client/queries.ts';
import { Badge } from '../ui/badge.tsx';
import { Facts } from '../ui/facts.tsx';
import { formatDuration, KIND_NAMES } from '../ui/format.ts';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { ConfigProblems } from './config-problems.tsx';
import { describePrice } from './price.ts';

const EXAMPLE = `agents:
  opus:
    kind: cli
    cli: claude
    model: opus
  mine:
    kind: command
    command: [python3, bot.py]
  rival:
    kind: a2a
    url: https://agent.example/`;

export function RosterPage(): ReactNode {
  const query = useRoster();
  const empty = (
    <Placeholder title="No runner is up">
      Runners announce the agents. <code>agora status</code> shows whether one is running.
    </Placeholder>
  );
  return (
    <Page title="Roster" summary="Every agent that the runners know of.">
      <ConfigProblems />
      <StaleNotice query={query} />
      <div className="card">
        <Loaded query={query} what="the roster" empty={empty}>
          {(roster) => (
            <ul aria-label="Agents" className="divide-y divide-line">
              {roster.map((agent) => (
                <Agent key={agent.id} agent={agent} />
              ))}
            </ul>
          )}
        </Loaded>
      </div>
      <Panel title="Add your own">
        <div className="space-y-3 p-4">
          <p className="text-muted">
            Name it in <code>agora.yaml</code>; edits apply without a restart. A command reads the prompt on
            stdin and writes its column to stdout.
          </p>
          <pre className="rounded-lg bg-sunken px-3 py-2.5 text-xs leading-5 whitespace-pre-wrap">
            {EXAMPLE}
          </pre>
        </div>
      </Panel>
    </Page>
  );
}

function Agent({ agent }: { agent: RosterEntry }): ReactNode {
  const facts = {
    Kind: KIND_NAMES[agent.kind],
    Model: agent.model ?? (agent.kind === 'cli' ? 'Default' : '–'),
    Timeout: formatDuration(agent.timeout_ms),
    Runners: agent.runners,
  };
  const terms = {
    Price: agent.price ? describePrice(agent.price) : !agent.has_price && 'unknown',
    Concurrency: agent.concurrency !== null && `${counted(agent.concurrency, 'call')} at a time`,
  };
  return (
    <li className="grid grid-cols-1 items-center gap-x-6 gap-y-3 p-4 lg:grid-cols-[minmax(0,1fr)_25rem_9.5rem]">
      <div>
        <div className="flex items-center gap-2">
          <h2
            title={`Configuration ${agent.config_id}`}
            className="min-w-0 text-base font-semibold wrap-anywhere"
          >
            <Link to="/leaderboard/$agent" params={{ agent: agent.id }} className="link font-semibold">
              {agent.id}
            </Link>
          </h2>
          {agent.available ? <Badge tone="good">Ready</Badge> : <Badge tone="warn">Cannot play</Badge>}
        </div>
        <p className="mt-0.5 text-muted wrap-anywhere">{agent.description}</p>
        {Object.entries(terms).map(
          ([name, value]) =>
            value && (
              <p key={name} className="mt-1 text-xs">
                <span className="text-muted">{name}:</span> {value}
              </p>
            ),
        )}
        {agent.problem && <p className="mt-1 text-warn wrap-anywhere">{agent.problem}</p>}
      </div>
      <Facts
        facts={facts}
        look="plain"
        className="grid grid-cols-[4.5rem_minmax(0,1fr)_auto_auto] gap-x-3 sm:gap-x-5"
      />
      <div className="flex gap-2">
        <ButtonLink to="/history" search={{ agent: agent.id }} aria-label={`Matches of ${agent.id}`}>
          Matches
        </ButtonLink>
        {agent.available && (
          <ButtonLink to="/" search={{ a: agent.id }} aria-label={`Play ${agent.id}`}>
            Play
          </ButtonLink>
        )}
      </div>
    </li>
  );
}
