import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { canWriteIn } from '../home.ts';

const OTHERS_MAY_ENTER = 0o001;

export interface ServerInfo {
  title: string;
  user?: { uid: number; gid: number };
}

/** Throws an error that says what to change, unless the server could be installed in `tools` and run from there. */
export function checkToolsFolder(tools: string, { user, title }: ServerInfo): void {
  if (!canWriteIn(tools)) throw new Error(`Cannot write to ${tools}. Set AGORA_TOOLS to another folder.`);
  const closed = user && closedAncestor(tools);
  if (closed) {
    throw new Error(
      `Under root, ${title} runs as the user nobody, who cannot enter ${closed}. ` +
        'Unset AGORA_TOOLS, or set it to a folder outside that one.',
    );
  }
}

/** Creates the folder, and lets a server that runs as another user enter it. Parent folders are never changed. */
export function openToolsFolder(tools: string, { user }: ServerInfo): void {
  mkdirSync(tools, { recursive: true });
  if (user) chmodSync(tools, statSync(tools).mode | OTHERS_MAY_ENTER);
}

function closedAncestor(folder: string): string | null {
  const parent = dirname(folder);
  if (parent === folder) return null;
  const mode = statSync(parent, { throwIfNoEntry: false })?.mode ?? OTHERS_MAY_ENTER;
  return mode & OTHERS_MAY_ENTER ? closedAncestor(parent) : parent;
}
