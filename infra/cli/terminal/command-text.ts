const NPM_SCRIPTS = ['start', 'agora', 'director', 'specialist'];

export function isUnderNpm(env: NodeJS.ProcessEnv): boolean {
  return NPM_SCRIPTS.includes(env.npm_lifecycle_event ?? '');
}

/** A command to suggest: `npm run agora -- …` if this process was started by npm, and `agora …` otherwise. */
export function commandText(words: string, env: NodeJS.ProcessEnv = process.env): string {
  return `${isUnderNpm(env) ? 'npm run agora --' : 'agora'} ${words}`;
}
