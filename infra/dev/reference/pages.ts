import { join } from 'node:path';
import { packageRoot } from '#kit';
import { agoraYamlPage } from './agora-yaml.ts';
import { eventsPage } from './events.ts';
import { routesPage } from './routes.ts';
import { variablesPage } from './variables.ts';

export const REFERENCE_FOLDER = join(packageRoot, 'docs/reference');

/** The generator of each page. Its text must be the same on every machine, since a test compares it with the file. */
export const PAGES: Record<string, () => string | Promise<string>> = {
  'agora-yaml.md': agoraYamlPage,
  'variables.md': variablesPage,
  'routes.md': routesPage,
  'events.md': eventsPage,
};
