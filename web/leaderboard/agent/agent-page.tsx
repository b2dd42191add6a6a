import { Link, useNavigate, useParams, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { type AgentProfile, counted } from '#contracts';
import { useAgentProfile } from '../../client/leaderboard.ts';
import { useRoster } from '../../client/queries.ts';
import { ExportMenu } from '../../export/export-menu.tsx';
import { Select } from '../../ui/controls.tsx';
import { formatDate, KIND_NAMES } from '../../ui/format.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { Loaded, StaleNotice } from '../../ui/loaded.tsx';
import { Placeholder } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { type AgentSearch, versionSearchOf } from '../../url/search.ts';
import { LevelsPanel } from '../ratings/levels-panel.tsx';
import { AgentFigures } from './agent-figures.tsx';
import { HeadToHead } from './head-to-head.tsx';
import { WorstBlunders } from './worst-blunders.tsx';

export function AgentPage(): ReactNode {
  const { agent } = useParams({ from: '/leaderboard/$agent' });
  const search = useSearch({ from: '/leaderboard/$agent' });
  const query = useAgentProfile(agent, search);
  const profile = query.data;
  return (
    <Page
      title={agent}
      summary={<Summary profile={profile} />}
      actions={
        profile && <Actions profile={profile} chosen={search.config_id ? search : versionSearchOf(profile)} />
      }
    >
      <StaleNotice query={query} />
      <div
        aria-busy={query.isPlaceholderData}
        className={profile ? 'space-y-5 aria-busy:opacity-50' : 'card'}
      >
        <Loaded query={query} what="this agent">
          {(found) =>
            found ? (
              <>
                <AgentFigures rating={found.rating} />
                {found.rating && (
                  <LevelsPanel title="Accuracy by level" rows={[{ name: agent, rating: found.rating }]} />
                )}
                <HeadToHead profile={found} />
                <WorstBlunders blunders={found.worst_blunders} />
              </>
            ) : (
              <NeverPlayed agent={agent} configId={search.config_id} />
            )
          }
        </Loaded>
      </div>
    </Page>
  );
}

function Summary({ profile }: { profile: AgentProfile | null | undefined }): ReactNode {
  if (!profile) return 'An agent’s record.';
  const { rating, config_id, model } = profile;
  const aliases = rating ? [rating.agent, ...rating.aliases].filter((id) => id !== profile.agent) : [];
  const facts = [rating && KIND_NAMES[rating.kind], model];
  return (
    <span className="wrap-anywhere">
      {[...facts, 'Configuration'].filter(Boolean).join(' · ')} <code>{config_id}</code>
      {aliases.length > 0 && ` · Also played as ${aliases.join(', ')}`}
    </span>
  );
}

function Actions({ profile, chosen }: { profile: AgentProfile; chosen: AgentSearch }): ReactNode {
  const navigate = useNavigate({ from: '/leaderboard/$agent' });
  const { agent, versions } = profile;
  const keyOf = ({ config_id, model }: (typeof versions)[number]): string =>
    [config_id, model].join(' ').trim();
  const shown = versions.find(
    ({ config_id, model }) => config_id === chosen.config_id && (!chosen.model || model === chosen.model),
  );
  const options = versions.map((version) => {
    const facts = [keyOf(version), counted(version.games, 'game'), formatDate(version.last_played_at)];
    return [keyOf(version), facts.join(' · ')] as const;
  });
  const choose = (key: string): void => {
    const version = versions.find((each) => keyOf(each) === key);
    if (version) void navigate({ search: versionSearchOf(version) });
  };
  return (
    <div className="flex min-w-0 flex-wrap items-center gap-2">
      {versions.length > 1 && (
        <Select
          aria-label="Version"
          value={shown ? keyOf(shown) : ''}
          onChange={choose}
          options={options}
          className="h-9"
        />
      )}
      <ButtonLink to="/history" search={{ agent }}>
        Matches
      </ButtonLink>
      <ExportMenu filters={{ agent }} />
    </div>
  );
}

function NeverPlayed({ agent, configId }: { agent: string; configId: string | undefined }): ReactNode {
  const canPlay = useRoster().data?.some(({ id, available }) => id === agent && available);
  if (configId) {
    return (
      <Placeholder
        title="No such version"
        action={
          <ButtonLink to="/leaderboard/$agent" params={{ agent }}>
            Show the latest version
          </ButtonLink>
        }
      >
        History has no match by {agent} with the configuration <code>{configId}</code>.
      </Placeholder>
    );
  }
  const action = canPlay ? (
    <Link to="/" search={{ a: agent }} className="button button-primary">
      Start a match
    </Link>
  ) : (
    <ButtonLink to="/roster">See the roster</ButtonLink>
  );
  return (
    <Placeholder title="No matches yet" action={action}>
      History has no match by an agent named {agent}.
    </Placeholder>
  );
}
