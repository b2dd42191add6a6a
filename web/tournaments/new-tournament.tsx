import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { type RosterEntry, tournamentFormatSchema } from '#contracts';
import { useSession } from '../client/queries.ts';
import { useEstimate, useStartTournament } from '../client/tournaments.ts';
import { NoAgents } from '../roster/no-agents.tsx';
import { Disclosure, Form, SelectField, StartButton } from '../ui/controls.tsx';
import { KIND_NAMES } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { useNeedsSignIn } from '../ui/sign-in-link.tsx';
import type { Draft } from '../url/search.ts';
import { EstimateView } from './estimate-view.tsx';
import { Fields } from './fields.tsx';
import { entrantsOf, readRequest } from './form-input.ts';
import { useDraft } from './use-draft.ts';
import { FORMAT_NAMES } from './wording.ts';

const TWO_UP = 'grid grid-cols-2 gap-3';

export function NewTournament({ roster }: { roster: RosterEntry[] }): ReactNode {
  const agents = roster.filter(({ kind }) => kind !== 'human');
  return agents.length > 0 ? <TournamentForm agents={agents} /> : <NoAgents />;
}

function TournamentForm({ agents }: { agents: RosterEntry[] }): ReactNode {
  const { draft, settled, change } = useDraft();
  const start = useStartTournament();
  const needsSignIn = useNeedsSignIn();
  const offered = agents.filter(({ available }) => available).map(({ id }) => id);
  const entrants = entrantsOf(draft, offered);
  const request = readRequest(settled, offered);
  const estimate = useEstimate(useSession().data?.operator && request.ok ? request.value : null);
  // The tournament can be started only when the estimate on the page is for the form's current values.
  const isEstimated = request.ok && draft === settled && estimate.isSuccess && !estimate.isPlaceholderData;
  return (
    <Form className="space-y-4 p-4" onSubmit={() => isEstimated && start.mutate(request.value)}>
      <AgentChoices
        agents={agents}
        ticked={entrants}
        onChange={(ids) => change({ agents: ids.join(',') || undefined })}
      />
      <div className={TWO_UP}>
        <SelectField
          label="Format"
          hint={
            draft.format === 'gauntlet'
              ? 'One agent meets each of the others.'
              : 'Every agent meets every other.'
          }
          value={draft.format ?? 'round_robin'}
          options={Object.entries(FORMAT_NAMES)}
          onChange={(format) => change({ format: tournamentFormatSchema.parse(format) })}
        />
        <Fields names={['pairs']} draft={draft} onChange={change} />
        {draft.format === 'gauntlet' && entrants[0] && (
          <div className="col-span-2">
            <SelectField
              label="Challenger"
              hint="The others do not meet each other."
              value={entrants[0]}
              options={entrants.toSorted().map((id) => [id, id])}
              onChange={(challenger) => change({ challenger })}
            />
          </div>
        )}
        <Fields names={['cost', 'calls']} draft={draft} onChange={change} />
      </div>
      <MoreOptions draft={draft} change={change} />
      {!needsSignIn && <EstimateView request={request} query={estimate} isCurrent={isEstimated} />}
      {start.error && <Notice tone="bad">{start.error.message}</Notice>}
      <StartButton signInTo="estimate and start" disabled={!isEstimated || start.isPending}>
        Start tournament
      </StartButton>
    </Form>
  );
}

function MoreOptions({ draft, change }: { draft: Draft; change: (change: Draft) => void }): ReactNode {
  const [wasLinked] = useState(Boolean(draft.concurrency ?? draft.timeout ?? draft.seed));
  return (
    <Disclosure label="Concurrency, timeout and seed" open={wasLinked}>
      <div className={`${TWO_UP} pt-1`}>
        <Fields names={['concurrency', 'timeout', 'seed']} draft={draft} onChange={change} />
      </div>
    </Disclosure>
  );
}

interface AgentChoicesProps {
  agents: RosterEntry[];
  ticked: string[];
  onChange: (ids: string[]) => void;
}

function AgentChoices({ agents, ticked, onChange }: AgentChoicesProps): ReactNode {
  const absent = agents.filter(({ available }) => !available).map(({ id }) => id);
  return (
    <fieldset className="min-w-0">
      <legend className="caption mb-1.5">Agents</legend>
      <div className="grid grid-cols-2 gap-2">
        {agents
          .filter(({ available }) => available)
          .map(({ id, kind, description }) => (
            <label
              key={id}
              title={description}
              className="flex cursor-pointer items-center gap-2.5 rounded-lg border border-line px-2.5 py-1.5 motion-safe:transition-colors hover:border-edge has-checked:border-accent has-checked:bg-accent/8"
            >
              <input
                type="checkbox"
                checked={ticked.includes(id)}
                onChange={({ target }) =>
                  onChange(target.checked ? [...ticked, id] : ticked.filter((other) => other !== id))
                }
                className="size-4 shrink-0 accent-accent"
              />
              <span className="min-w-0">
                <span className="block font-semibold wrap-anywhere">{id}</span>
                <span className="block text-xs text-muted">{KIND_NAMES[kind]}</span>
              </span>
            </label>
          ))}
      </div>
      {absent.length > 0 && (
        <p className="mt-2 text-xs text-muted wrap-anywhere">
          {absent.join(', ')} cannot play.{' '}
          <Link to="/roster" className="link underline">
            See why
          </Link>
        </p>
      )}
    </fieldset>
  );
}
