/**
 * Kills the process groups of `leaders`. Where /proc exists, also kills processes that left those groups: members of
 * the leaders' sessions, processes whose environment contains `marker`, and all their descendants.
 *
 * The reaper runs this function's source text, so the function must not refer to anything outside its own body.
 */
export function killTrees(leaders: readonly number[], marker: string): void {
  const MAX_SWEEPS = 20;
  const fs = process.getBuiltinModule('node:fs');

  function attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch {
      return undefined; // The process has ended, or is not ours.
    }
  }

  function describe(pid: number): { pid: number; parent: number; session: number; startedAt: number } {
    const stat = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '';
    // Count fields from the closing bracket, because the program's name may contain spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { pid, parent: Number(fields[1]), session: Number(fields[3]), startedAt: Number(fields[19]) };
  }

  function isMarked(pid: number): boolean {
    return attempt(() => fs.readFileSync(`/proc/${pid}/environ`, 'utf8').includes(marker)) ?? false;
  }

  function findMembers(): number[] {
    const since = describe(process.pid).startedAt;
    const younger = (attempt(() => fs.readdirSync('/proc')) ?? [])
      .map(Number)
      .filter(Number.isInteger)
      .map(describe)
      .filter(({ startedAt }) => startedAt >= since);
    const members = new Set(younger.filter(({ pid, session }) => leaders.includes(session) || isMarked(pid)));
    // A Set's iterator also visits entries that are added during the loop, so this finds all descendants.
    for (const member of members) {
      for (const other of younger) if (other.parent === member.pid) members.add(other);
    }
    return [...members].map(({ pid }) => pid);
  }

  const killed = new Set<number>();
  // List the processes before killing any, because an orphan's parent changes. Repeat, for any forked in between.
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const found = findMembers().filter((pid) => !killed.has(pid));
    const groups = sweep === 0 ? leaders.map((leader) => -leader) : [];
    for (const target of [...groups, ...found]) {
      attempt(() => process.kill(target, 'SIGKILL'));
      killed.add(target);
    }
    if (found.length === 0) return;
  }
}
