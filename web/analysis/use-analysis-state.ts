import { useNavigate, useSearch } from '@tanstack/react-router';
import type { MatchSummary } from '#contracts';
import { type GradedMatch, useGradedMatch } from '../client/analysis.ts';
import { useSession } from '../client/queries.ts';
import type { ReplayProps } from '../replay/use-playback.ts';
import { useLatestError } from '../ui/loaded.tsx';
import type { MatchSearch } from '../url/search.ts';

export interface AnalysisState {
  isOn: boolean;
  /** True while this browser is playing the match. The analysis is then off, and cannot be turned on. */
  isLocked: boolean;
  /** The analysis is on, and the user is the operator. Only then are requests sent to the analyst. */
  isActive: boolean;
  graded: GradedMatch | null;
  /** True when the history service has answered that the match is not graded yet. */
  isGrading: boolean;
  gradingError: Error | null;
  toggle: () => void;
}

export type AnalysisProps = ReplayProps & { analysisState: AnalysisState };

/** Whether a match shows its analysis, and its grades. The default is on once the match has ended; the URL can override it. */
export function useAnalysisState(match: MatchSummary, isLocked: boolean): AnalysisState {
  const choice = useSearch({ from: '/matches/$id' }).analysis;
  const navigate = useNavigate({ from: '/matches/$id' });
  const hasEnded = match.status !== 'playing';
  // Every value, grade and analysis request on the page depends on `isOn`.
  const isOn = !isLocked && (choice ? choice === 'on' : hasEnded);
  const isActive = useSession().data?.operator === true && isOn;
  const query = useGradedMatch(match.id, isActive && hasEnded);
  const gradingError = useLatestError(query);

  const toggle = (): void => {
    const opposite = isOn ? 'off' : 'on';
    const analysis = isOn === hasEnded ? opposite : undefined;
    const search = (current: MatchSearch): MatchSearch => ({ ...current, analysis });
    void navigate({ search, replace: true, resetScroll: false });
  };
  const graded = (isActive && query.data) || null;
  return { isOn, isLocked, isActive, graded, isGrading: query.data === null, gradingError, toggle };
}
