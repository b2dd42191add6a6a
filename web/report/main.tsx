/** The script of an offline report. */
// This import comes first, because a schema reads zod's settings when it is built.
import '../zod-config.ts';
import '@fontsource-variable/inter';
import '../styles.css';
import { createHashHistory, createRootRoute, createRoute, createRouter } from '@tanstack/react-router';
import { queryString } from '#contracts';
import { renderApp } from '../shell/render-app.tsx';
import { examSearchSchema, historySearchSchema, matchSearchSchema, parseSearch } from '../url/search.ts';
import { PositionsPage } from './exam-results.tsx';
import { fetchFromReport } from './offline-api.ts';
import { ReplayPage } from './replay-page.tsx';
import { ReplaysPage } from './replays-page.tsx';
import { NotInReport, ReportShell } from './report-shell.tsx';
import { ResultsPage } from './results-page.tsx';

const root = createRootRoute({ component: ReportShell, notFoundComponent: NotInReport });
const getParentRoute = (): typeof root => root;

// The paths are the dashboard's, so that its components' links work. They follow a `#`, as a file has no paths.
const routes = [
  createRoute({ getParentRoute, path: '/', component: ResultsPage }),
  createRoute({
    getParentRoute,
    path: '/history',
    component: ReplaysPage,
    validateSearch: historySearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/matches/$id',
    component: ReplayPage,
    validateSearch: matchSearchSchema,
  }),
  createRoute({
    getParentRoute,
    path: '/exams/$id',
    component: PositionsPage,
    validateSearch: examSearchSchema,
  }),
];

globalThis.fetch = fetchFromReport;
renderApp(
  createRouter({
    routeTree: root.addChildren(routes),
    history: createHashHistory(),
    parseSearch,
    stringifySearch: queryString,
  }),
);
