/** The selected tab, agent, task and thread of a mission's page, which are stored in its URL. */
import { useLinkProps, useParams, useSearch } from '@tanstack/react-router';
import type { ComponentProps, ReactNode } from 'react';
import type { MissionSearch } from '../../url/search.ts';

export function useMissionSearch(): MissionSearch {
  return useSearch({ from: '/missions/$id' });
}

interface MissionLinkProps extends Pick<ComponentProps<'a'>, 'className' | 'children' | 'aria-label' | 'id'> {
  /** The URL parameters to change. The others are kept, so that each tab remembers its selection. */
  to: MissionSearch;
  isCurrent?: boolean;
}

export function MissionLink({ to, isCurrent = false, ...anchor }: MissionLinkProps): ReactNode {
  const link = useLinkProps({
    to: '/missions/$id',
    params: useParams({ from: '/missions/$id' }),
    search: { ...useMissionSearch(), ...to },
    resetScroll: false,
  });
  return <a {...link} {...anchor} aria-current={isCurrent || undefined} />;
}
