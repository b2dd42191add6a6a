import { closeSync, fstatSync, openSync, renameSync, writeSync } from 'node:fs';
import { OWNER_ONLY_FILE } from '../files.ts';

const MAX_LOG_BYTES = 5 * 1024 * 1024;

/** A log file of bounded size. A full file is renamed to `<path>.1`, replacing the previous one. */
export class LogFile {
  readonly #path: string;
  readonly #maxBytes: number;
  #fd: number | null = null;
  #bytes = 0;

  constructor(path: string, maxBytes = MAX_LOG_BYTES) {
    this.#path = path;
    this.#maxBytes = maxBytes;
  }

  /** A line that cannot be written is dropped: a full disk must not take the supervisor down. */
  append(line: string): void {
    const data = Buffer.from(`${line}\n`);
    try {
      let fd = this.#fd ?? this.#open();
      if (this.#bytes + data.length > this.#maxBytes) {
        this.close();
        renameSync(this.#path, `${this.#path}.1`);
        fd = this.#open();
      }
      this.#bytes += writeSync(fd, data);
    } catch {
      this.close();
    }
  }

  close(): void {
    if (this.#fd !== null) closeSync(this.#fd);
    this.#fd = null;
  }

  #open(): number {
    this.#fd = openSync(this.#path, 'a', OWNER_ONLY_FILE);
    this.#bytes = fstatSync(this.#fd).size;
    return this.#fd;
  }
}
