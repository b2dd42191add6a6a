import { createLink, Link } from '@tanstack/react-router';
import type { ComponentProps, ReactNode } from 'react';
import type { Rating } from '#contracts';
import { versionSearchOf } from '../url/search.ts';
import { IN_REPORT } from './in-report.ts';

type AnchorProps = Pick<ComponentProps<'a'>, 'className' | 'title' | 'aria-label' | 'children'>;
type AgentVersion = Pick<Rating, 'agent' | 'config_id' | 'model'>;

export const TextLink = createLink((anchor: ComponentProps<'a'>) => <a {...anchor} className="link" />);
export const ButtonLink = createLink((anchor: ComponentProps<'a'>) => <a {...anchor} className="button" />);

export function MatchLink({ id, ply, ...anchor }: AnchorProps & { id: string; ply?: number }): ReactNode {
  return <Link to="/matches/$id" params={{ id }} search={{ ply }} {...anchor} />;
}

/** Links to an agent's page. A report has no such page, so there the anchor leads nowhere. */
export function AgentLink({ to, ...anchor }: AnchorProps & { to: AgentVersion }): ReactNode {
  if (IN_REPORT) return <a {...anchor} />;
  const { agent } = to;
  return <Link to="/leaderboard/$agent" params={{ agent }} search={versionSearchOf(to)} {...anchor} />;
}
