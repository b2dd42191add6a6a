import { createRequire } from 'node:module';

const SDK = '@anthropic-ai/claude-agent-sdk';

/** Why the SDK cannot run, or null. Its program is in an optional per-platform package, which an install may omit. */
export function programProblem(): string | null {
  const name = `${SDK}-${process.platform}-${process.arch}`;
  if ([name, `${name}-musl`].some(isInstalled)) return null;
  return `The Claude Agent SDK's program, ${name}, is not installed. Install again with optional packages, or give the role an "api" agent in agora.yaml.`;
}

function isInstalled(name: string): boolean {
  try {
    createRequire(createRequire(import.meta.url).resolve(SDK)).resolve(`${name}/package.json`);
    return true;
  } catch {
    return false;
  }
}
