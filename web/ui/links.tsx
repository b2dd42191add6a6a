import { createLink, Link } from '@tanstack/react-router';
import type { ComponentProps, ReactNode } from 'react';
import type { Rating } from '#contracts';
import { versionSearchOf } from '../url/search.ts';

type AnchorProps = Pick<ComponentProps<'a'>, 'className' | 'title' | 'aria-label' | 'children'>;
type AgentVersion = Pick<Rating, 'agent' | 'config_id' | 'model'>;

export const TextLink = createLink((anchor: ComponentProps<'a'>) => <a {...anchor} className="link" />);
export const ButtonLink = createLink((anchor: ComponentProps<'a'>) => <a {...anchor} className="button" />);

export function MatchLink({ id, ply, ...anchor }: AnchorProps & { id: string; ply?: number }): ReactNode {
  return <Link to="/matches/$id" params={{ id }} search={{ ply }} {...anchor} />;
}

export function AgentLink({ to, ...anchor }: AnchorProps & { to: AgentVersion }): ReactNode {
  const { agent } = to;
  return <Link to="/leaderboard/$agent" params={{ agent }} search={versionSearchOf(to)} {...anchor} />;
}
