// This import comes first, because a schema reads zod's settings when it is built.
import './zod-config.ts';
import '@fontsource-variable/inter';
import './styles.css';
import { startLiveUpdates } from './live/live.ts';
import { router } from './router.ts';
import { renderApp } from './shell/render-app.tsx';

startLiveUpdates();
renderApp(router);
