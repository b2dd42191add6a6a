import { createInterface, type Interface } from 'node:readline';
import { type ApiClient, missionSummarySchema, type Question } from '#contracts';
import { messageOf } from '../../stack/errors.ts';
import { missionRoute } from '../api/missions.ts';
import { inert } from '../terminal/text.ts';

/** Lets a person at a terminal type the answer to the oldest open question. */
export class AnswerPrompt {
  readonly #api: ApiClient;
  readonly #missionId: string;
  #asking: { questionId: string; input: Interface } | undefined;

  constructor(api: ApiClient, missionId: string) {
    this.#api = api;
    this.#missionId = missionId;
  }

  offer([oldest]: Question[]): void {
    if (!process.stdin.isTTY || oldest?.questionId === this.#asking?.questionId) return;
    this.close();
    if (!oldest) return;
    const { questionId, question } = oldest;
    // Avoid raw mode, so that Ctrl+C still sends SIGINT.
    const input = createInterface({ input: process.stdin, terminal: false });
    this.#asking = { questionId, input };
    console.error(`Or type your answer here, and press Enter. ${inert(question)}`);
    input.on('line', (answer) => {
      if (answer.trim() === '') return;
      this.#api
        .create(`${missionRoute(this.#missionId)}/answer`, { answer, questionId }, missionSummarySchema)
        .catch((error: unknown) => console.error(inert(messageOf(error))));
    });
  }

  close(): void {
    this.#asking?.input.close();
    this.#asking = undefined;
  }
}
