import { execFileSync } from 'node:child_process';

export interface Listed {
  pid: number;
  parent: number;
  residentBytes: number;
  command: string;
}

const BYTES_PER_KIB = 1024;

/** A process and then its descendants, as `ps` lists them. Empty when it has ended. */
export function familyOf(pid: number): Listed[] {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=,comm='], { encoding: 'utf8' });
  const all = [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +(.*)$/gm)].map(
    ([, own, parent, kib, command = '']) => ({
      pid: Number(own),
      parent: Number(parent),
      residentBytes: Number(kib) * BYTES_PER_KIB,
      command,
    }),
  );
  const family = all.filter((each) => each.pid === pid);
  // The loop also visits the entries that it appends, so it reaches every generation.
  for (const member of family) family.push(...all.filter(({ parent }) => parent === member.pid));
  return family;
}
