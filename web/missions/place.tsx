/** The place on a mission's page, which its URL keeps. */
import { useLinkProps, useParams, useSearch } from '@tanstack/react-router';
import type { ComponentProps, ReactNode } from 'react';
import type { MissionSearch } from '../search.ts';

export function usePlace(): MissionSearch {
  return useSearch({ from: '/missions/$id' });
}

interface PlaceLinkProps extends Pick<ComponentProps<'a'>, 'className' | 'children' | 'aria-label' | 'id'> {
  /** What changes. The rest is kept, so each tab remembers its selection. */
  to: MissionSearch;
  isCurrent?: boolean;
}

export function PlaceLink({ to, isCurrent = false, ...anchor }: PlaceLinkProps): ReactNode {
  const link = useLinkProps({
    to: '/missions/$id',
    params: useParams({ from: '/missions/$id' }),
    search: { ...usePlace(), ...to },
    resetScroll: false,
  });
  return <a {...link} {...anchor} aria-current={isCurrent || undefined} />;
}
