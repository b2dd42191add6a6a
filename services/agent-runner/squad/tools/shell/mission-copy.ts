import {
  type FileContent,
  LIST_FILES,
  MAX_MISSION_FILES,
  MISSION_FILES,
  type Result,
  type WrittenFile,
} from '#contracts';
import { ask, fetchFile, RETRY_FOREVER, retry, stageFile } from '#kit';
import { type HeldLease, LeaseEndedError } from '../../coordinator/lease.ts';

/** The runner's copy of the mission's files, for one turn's shell commands. Only changed files are fetched again. */
export class MissionCopy {
  readonly #held: HeldLease;
  /** The cached contents of files, keyed by the hashes of their chunks. */
  #contents = new Map<string, Buffer>();
  /** The version of each file that the last command was given. */
  #versions = new Map<string, string[]>();

  constructor(held: HeldLease) {
    this.#held = held;
  }

  async read(): Promise<Map<string, Buffer>> {
    const { bus, lease } = this.#held;
    const files = new Map<string, Buffer>();
    const contents = new Map<string, Buffer>();
    const listed = await this.#list();
    for (const file of listed) {
      const key = file.chunks.join();
      const bytes =
        this.#contents.get(key) ??
        (await this.#retried(() => fetchFile(bus, MISSION_FILES, lease.missionId, file)));
      contents.set(key, bytes);
      files.set(file.path, bytes);
    }
    this.#contents = contents;
    this.#versions = new Map(listed.map(({ path, chunks }) => [path, chunks]));
    return files;
  }

  /** Uploads the files' chunks. The files change in the mission only when the call's effect is recorded. */
  async stage(files: ReadonlyMap<string, Buffer>): Promise<WrittenFile[]> {
    const { bus, lease } = this.#held;
    const staged: WrittenFile[] = [];
    for (const [path, bytes] of files) {
      const file = await this.#retried(() => stageFile(bus, MISSION_FILES, lease.missionId, path, bytes));
      this.#contents.set(file.chunks.join(), bytes);
      staged.push({ ...file, base: this.#versions.get(path) ?? null });
    }
    return staged;
  }

  /** The versions of these files that the last command was given. */
  versionsOf(paths: readonly string[]): FileContent[] {
    return paths.map((path) => ({ path, chunks: this.#versions.get(path) ?? [] }));
  }

  async #list(): Promise<FileContent[]> {
    const { bus, lease } = this.#held;
    const files: FileContent[] = [];
    let cursor: string | undefined;
    do {
      const query = { missionId: lease.missionId, limit: MAX_MISSION_FILES, cursor };
      const page = await this.#retried(() => ask(bus, LIST_FILES, query));
      files.push(...page.items);
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    return files;
  }

  /** Retries a file request during an outage. `HeldLease.request` only sends requests that have a `lease` field. */
  async #retried<Value>(request: () => Promise<Result<Value>>): Promise<Value> {
    const { signal } = this.#held;
    if (signal.aborted) throw new LeaseEndedError();
    const reply = await retry(RETRY_FOREVER, signal, request);
    if (reply.ok) return reply.value;
    throw signal.aborted ? new LeaseEndedError() : new Error(reply.problem.detail);
  }
}
