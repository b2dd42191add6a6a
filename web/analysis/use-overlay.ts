import { useNavigate, useSearch } from '@tanstack/react-router';
import type { MatchSummary } from '#contracts';
import { type GradedMatch, useGradedMatch } from '../client/analysis.ts';
import { useSession } from '../client/queries.ts';
import type { MatchSearch } from '../search.ts';
import { useLastingError } from '../ui/loaded.tsx';

export interface Overlay {
  isOn: boolean;
  /** Off, and not to be turned on: this browser is playing the match. */
  isBarred: boolean;
  /** On, and known to be signed in. Nothing is asked of the analyst otherwise. */
  isActive: boolean;
  graded: GradedMatch | null;
  /** Whether history has answered that it has no grades yet. */
  isGrading: boolean;
  gradingError: Error | null;
  toggle: () => void;
}

/** Whether a match shows its analysis, and the grades if so. The URL holds a choice other than the default. */
export function useOverlay(match: MatchSummary, isBarred: boolean): Overlay {
  const choice = useSearch({ from: '/matches/$id' }).analysis;
  const navigate = useNavigate({ from: '/matches/$id' });
  const hasEnded = match.status !== 'playing';
  // The one condition behind every value, grade and request on the page.
  const isOn = !isBarred && (choice ? choice === 'on' : hasEnded);
  const isActive = useSession().data?.operator === true && isOn;
  const query = useGradedMatch(match.id, isActive && hasEnded);
  const gradingError = useLastingError(query);

  const toggle = (): void => {
    const opposite = isOn ? 'off' : 'on';
    const analysis = isOn === hasEnded ? opposite : undefined;
    void navigate({
      search: (search: MatchSearch) => ({ ...search, analysis }),
      replace: true,
      resetScroll: false,
    });
  };
  const graded = (isActive && query.data) || null;
  return { isOn, isBarred, isActive, graded, isGrading: query.data === null, gradingError, toggle };
}
