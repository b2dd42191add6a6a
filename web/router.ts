import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
  type RouteComponent,
} from '@tanstack/react-router';
import { queryString } from '#contracts';
import { HistoryPage } from './history/history-page.tsx';
import { HomePage } from './home/home-page.tsx';
import { MatchPage } from './match/match-page.tsx';
import { RosterPage } from './roster/roster-page.tsx';
import { SignInPage } from './session/sign-in-page.tsx';
import { CrashPage, NotFoundPage } from './shell/fallback-pages.tsx';
import { Shell } from './shell/shell.tsx';
import { Skeleton } from './ui/loaded.tsx';
import {
  agentSearchSchema,
  examSearchSchema,
  historySearchSchema,
  homeSearchSchema,
  leaderboardSearchSchema,
  matchSearchSchema,
  missionSearchSchema,
  missionsSearchSchema,
  parseSearch,
  roomsSearchSchema,
  runsSearchSchema,
  signInSearchSchema,
} from './url/search.ts';

const TournamentsPage = lazyRouteComponent(
  () => import('./tournaments/tournaments-page.tsx'),
  'TournamentsPage',
);
const TournamentPage = lazyRouteComponent(
  () => import('./tournaments/tournament-page.tsx'),
  'TournamentPage',
);
const ExamsPage = lazyRouteComponent(() => import('./exams/list-pages.tsx'), 'ExamsPage');
const ExamPage = lazyRouteComponent(() => import('./exams/exam-page.tsx'), 'ExamPage');
const ComparisonsPage = lazyRouteComponent(() => import('./exams/list-pages.tsx'), 'ComparisonsPage');
const ComparisonPage = lazyRouteComponent(() => import('./exams/comparison-page.tsx'), 'ComparisonPage');
const LeaderboardPage = lazyRouteComponent(
  () => import('./leaderboard/leaderboard-page.tsx'),
  'LeaderboardPage',
);
const AgentPage = lazyRouteComponent(() => import('./leaderboard/agent/agent-page.tsx'), 'AgentPage');
const MissionsPage = lazyRouteComponent(() => import('./missions/missions-page.tsx'), 'MissionsPage');
const MissionPage = lazyRouteComponent(() => import('./missions/mission-page.tsx'), 'MissionPage');
const RoomsPage = lazyRouteComponent(() => import('./rooms/rooms-page.tsx'), 'RoomsPage');
const SystemPage = lazyRouteComponent(() => import('./system/system-page.tsx'), 'SystemPage');

const root = createRootRoute({ component: Shell, notFoundComponent: NotFoundPage });

/** The options of a route directly below the root. */
function page<Path extends string, Search = undefined>(
  path: Path,
  component: RouteComponent,
  validateSearch?: Search,
): { getParentRoute: () => typeof root; path: Path; component: RouteComponent; validateSearch?: Search } {
  return { getParentRoute: () => root, path, component, validateSearch };
}

// Declared separately, because inside the argument of `addChildren` each route's type would widen to `any`.
const routes = [
  createRoute(page('/', HomePage, homeSearchSchema)),
  createRoute(page('/matches/$id', MatchPage, matchSearchSchema)),
  createRoute(page('/history', HistoryPage, historySearchSchema)),
  createRoute(page('/tournaments', TournamentsPage, runsSearchSchema)),
  createRoute(page('/tournaments/$id', TournamentPage)),
  createRoute(page('/exams', ExamsPage, runsSearchSchema)),
  createRoute(page('/exams/$id', ExamPage, examSearchSchema)),
  createRoute(page('/comparisons', ComparisonsPage, runsSearchSchema)),
  createRoute(page('/comparisons/$id', ComparisonPage)),
  createRoute(page('/leaderboard', LeaderboardPage, leaderboardSearchSchema)),
  createRoute(page('/leaderboard/$agent', AgentPage, agentSearchSchema)),
  createRoute(page('/missions', MissionsPage, missionsSearchSchema)),
  createRoute(page('/missions/$id', MissionPage, missionSearchSchema)),
  createRoute(page('/rooms', RoomsPage, roomsSearchSchema)),
  createRoute(page('/system', SystemPage)),
  createRoute(page('/roster', RosterPage)),
  createRoute(page('/sign-in', SignInPage, signInSearchSchema)),
] as const;

export const router = createRouter({
  routeTree: root.addChildren(routes),
  parseSearch,
  stringifySearch: queryString,
  defaultErrorComponent: CrashPage,
  defaultPendingComponent: Skeleton,
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}
