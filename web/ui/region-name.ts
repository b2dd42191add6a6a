import { createContext, useContext } from 'react';

/** Names the part of the page that a region is in, on a page that shows the same regions for several things. */
export const RegionScope = createContext<string | null>(null);

/** A region's name for screen readers, which need each region on a page to have a different one. */
export function useRegionName(name: string): string {
  const scope = useContext(RegionScope);
  return scope === null ? name : `${name}, ${scope}`;
}
