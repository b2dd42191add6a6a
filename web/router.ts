import { createRootRoute, createRoute, createRouter } from '@tanstack/react-router';
import { HistoryPage } from './history/history-page.tsx';
import { HomePage } from './home/home-page.tsx';
import { MatchPage } from './match/match-page.tsx';
import { RosterPage } from './roster/roster-page.tsx';
import {
  historySearchSchema,
  homeSearchSchema,
  matchSearchSchema,
  parseSearch,
  signInSearchSchema,
  stringifySearch,
} from './search.ts';
import { SignInPage } from './session/sign-in-page.tsx';
import { CrashPage, NotFoundPage } from './shell/fallback-pages.tsx';
import { Shell } from './shell/shell.tsx';

const root = createRootRoute({ component: Shell, notFoundComponent: NotFoundPage });
const getParentRoute = (): typeof root => root;

const routeTree = root.addChildren([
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
  createRoute({ getParentRoute, path: '/roster', component: RosterPage }),
  createRoute({
    getParentRoute,
    path: '/sign-in',
    component: SignInPage,
    validateSearch: signInSearchSchema,
  }),
]);

export const router = createRouter({
  routeTree,
  parseSearch,
  stringifySearch,
  defaultErrorComponent: CrashPage,
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}
