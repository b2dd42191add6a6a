import { resolve } from 'node:path';

const NPM_SCRIPTS = ['agora', 'director', 'specialist'];

/** Whether one of this package's `npm run` scripts started the command. */
export function isUnderNpm(env: NodeJS.ProcessEnv): boolean {
  return NPM_SCRIPTS.includes(env.npm_lifecycle_event ?? '');
}

/** A path as the user meant it: npm runs a script in the package's folder, wherever it was typed. */
export function typedPath(path: string): string {
  return resolve((isUnderNpm(process.env) && process.env.INIT_CWD) || '.', path);
}
