import { createRootRoute, createRoute, createRouter, lazyRouteComponent } from '@tanstack/react-router';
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
  historySearchSchema,
  homeSearchSchema,
  leaderboardSearchSchema,
  matchSearchSchema,
  missionSearchSchema,
  missionsSearchSchema,
  parseSearch,
  roomsSearchSchema,
  signInSearchSchema,
  tournamentsSearchSchema,
} from './url/search.ts';

const root = createRootRoute({ component: Shell, notFoundComponent: NotFoundPage });
const getParentRoute = (): typeof root => root;

// Declared separately, because inside the argument of `addChildren` each route's type would widen to `any`.
const routes = [
  createRoute({ getParentRoute, path: '/', component: HomePage, validateSearch: homeSearchSchema }),
  createRoute({
    getParentRoute,
    path: '/matches/$id',
    component: MatchPage,
    validateSearch: matchSearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/history',
    component: HistoryPage,
    validateSearch: historySearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/tournaments',
    component: lazyRouteComponent(() => import('./tournaments/tournaments-page.tsx'), 'TournamentsPage'),
    validateSearch: tournamentsSearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/tournaments/$id',
    component: lazyRouteComponent(() => import('./tournaments/tournament-page.tsx'), 'TournamentPage'),
  }),
  createRoute({
    getParentRoute,
    path: '/leaderboard',
    component: lazyRouteComponent(() => import('./leaderboard/leaderboard-page.tsx'), 'LeaderboardPage'),
    validateSearch: leaderboardSearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/leaderboard/$agent',
    component: lazyRouteComponent(() => import('./leaderboard/agent/agent-page.tsx'), 'AgentPage'),
    validateSearch: agentSearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/missions',
    component: lazyRouteComponent(() => import('./missions/missions-page.tsx'), 'MissionsPage'),
    validateSearch: missionsSearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/missions/$id',
    component: lazyRouteComponent(() => import('./missions/mission-page.tsx'), 'MissionPage'),
    validateSearch: missionSearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/rooms',
    component: lazyRouteComponent(() => import('./rooms/rooms-page.tsx'), 'RoomsPage'),
    validateSearch: roomsSearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/system',
    component: lazyRouteComponent(() => import('./system/system-page.tsx'), 'SystemPage'),
  }),
  createRoute({ getParentRoute, path: '/roster', component: RosterPage }),
  createRoute({
    getParentRoute,
    path: '/sign-in',
    component: SignInPage,
    validateSearch: signInSearchSchema,
  }),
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
