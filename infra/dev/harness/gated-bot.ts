/** A command bot that counts its calls, and answers at a ply only once the test lets it. It plays X_WINS. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

export const GATED_BOT_FILES = {
  'gated.sh': `ply=$(((\${#AGORA_MOVES} + 1) / 2))
echo "$ply $PPID $$" >> calls.log
while [ -e "hold-$ply" ]; do sleep 0.05; done
echo $((ply % 2))
`,
};

export const GATED_BOT = '{ kind: command, command: [sh, gated.sh] }';

export interface Call {
  ply: number;
  runnerPid: number;
  pid: number;
}

export class Gates {
  readonly #dir: string;

  /** Forgets the calls so far, and holds the bot at these plies. */
  constructor(dir: string, ...plies: number[]) {
    this.#dir = dir;
    rmSync(join(dir, 'calls.log'), { force: true });
    for (const ply of plies) writeFileSync(join(dir, `hold-${ply}`), '');
  }

  calls(): Call[] {
    const log = join(this.#dir, 'calls.log');
    const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : [];
    return lines.map((line) => {
      const [ply = 0, runnerPid = 0, pid = 0] = line.split(' ').map(Number);
      return { ply, runnerPid, pid };
    });
  }

  async reached(ply: number): Promise<Call> {
    const find = (): Call | undefined => this.calls().find((call) => call.ply === ply);
    await expect.poll(find).toBeDefined();
    return find() as Call;
  }

  open(ply: number): void {
    rmSync(join(this.#dir, `hold-${ply}`));
  }
}
