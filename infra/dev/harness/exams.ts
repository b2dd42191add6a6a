import { expect } from 'vitest';
import { type ExamAnswer, type ExamRequest, type ExamView, examCreatedSchema } from '#contracts';
import type { Arena } from './arena.ts';

/** One exam, over the HTTP API. */
export class Exam {
  readonly #arena: Arena;
  readonly id: string;

  constructor(arena: Arena, id: string) {
    this.#arena = arena;
    this.id = id;
  }

  static async start(arena: Arena, request: ExamRequest): Promise<Exam> {
    const response = await arena.post('/api/exams', request);
    if (!response.ok) throw new Error(await response.text());
    return new Exam(arena, examCreatedSchema.parse(await response.json()).exam_id);
  }

  view(): Promise<ExamView> {
    return this.#arena.json(`/api/exams/${this.id}`);
  }

  async until(expected: object): Promise<ExamView> {
    await expect.poll(() => this.view(), { interval: 100 }).toMatchObject(expected);
    return this.view();
  }

  async steer(action: 'pause' | 'resume' | 'cancel' | 'void', body?: object): Promise<unknown> {
    return (await this.#arena.post(`/api/exams/${this.id}/${action}`, body)).json();
  }

  /** Every scored answer, in the order of the positions. */
  async answers(): Promise<ExamAnswer[]> {
    const answers: ExamAnswer[] = [];
    let path: string | undefined = `/api/exams/${this.id}/answers?limit=500`;
    while (path) {
      const response = await this.#arena.get(path);
      answers.push(...((await response.json()) as ExamAnswer[]));
      path = /<(.+)>/.exec(response.headers.get('link') ?? '')?.[1];
    }
    return answers;
  }
}
