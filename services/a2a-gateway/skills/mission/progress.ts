/** Summarises a mission's events as a few lines of text for its caller. */
import { excerpt, type SquadEvent } from '#contracts';

const MAX_LINE_CHARS = 200;
const MAX_LINES = 10;
const REPORTED_ACTIVITY = ['said', 'tool', 'resumed', 'lost', 'delayed'];

export class Progress {
  readonly #names: Map<string, string>;
  readonly #taskStatuses = new Map<string, string>();
  #lines: string[] = [];
  #skipped = 0;

  /** `names` maps ids to names for the agents whose arrival has already been reported. */
  constructor(names: Iterable<readonly [string, string]>) {
    this.#names = new Map(names);
  }

  add(event: SquadEvent): void {
    const line = this.#lineOf(event);
    if (line === null) return;
    this.#lines.push(excerpt(line, MAX_LINE_CHARS));
    if (this.#lines.length <= MAX_LINES) return;
    this.#lines.shift();
    this.#skipped++;
  }

  /** Returns the progress lines added since the last call, and clears them. Beyond MAX_LINES, older ones are only counted. */
  take(): string[] {
    const lines = this.#skipped > 0 ? [`(${this.#skipped} earlier steps)`, ...this.#lines] : this.#lines;
    this.#lines = [];
    this.#skipped = 0;
    return lines;
  }

  nameOf(agentId: string): string {
    return this.#names.get(agentId) ?? 'An agent';
  }

  #lineOf({ type, data }: SquadEvent): string | null {
    switch (type) {
      case 'agora.squad.agent_changed':
        if (this.#names.has(data.agent.agentId)) return null;
        this.#names.set(data.agent.agentId, data.agent.name);
        return `${data.agent.name} joined the squad.`;
      case 'agora.squad.task_changed': {
        const { taskId, title, status } = data.task;
        if (this.#taskStatuses.get(taskId) === status) return null;
        this.#taskStatuses.set(taskId, status);
        return `Task ${status.replace('_', ' ')}: ${title}`;
      }
      case 'agora.squad.activity':
        return REPORTED_ACTIVITY.includes(data.kind) ? `${this.nameOf(data.agentId)}: ${data.text}` : null;
      default:
        return null;
    }
  }
}
