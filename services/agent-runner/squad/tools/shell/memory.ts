import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';

/** The bytes that a process and its descendants hold in memory or swap, apart from the programs' own files. */
export async function memoryOfTree(root: number): Promise<number> {
  const names = await readdir('/proc').catch(() => []);
  const processes = names.map(Number).filter(Number.isInteger).map(describe);
  const tree = new Set(processes.filter(({ pid }) => pid === root));
  // A Set's iterator also visits entries that are added during the loop, so this finds all descendants.
  for (const member of tree) {
    for (const other of processes) if (other.parent === member.pid) tree.add(other);
  }
  return [...tree].reduce((sum, { bytes }) => sum + bytes, 0);
}

function describe(pid: number): { pid: number; parent: number; bytes: number } {
  const status = statusOf(pid);
  const field = (name: string): number => Number(new RegExp(`\\n${name}:\\s*(\\d+)`).exec(status)?.[1] ?? 0);
  return {
    pid,
    parent: field('PPid'),
    bytes: (field('RssAnon') + field('RssShmem') + field('VmSwap')) * 1024,
  };
}

function statusOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8');
  } catch {
    return ''; // It has ended.
  }
}
