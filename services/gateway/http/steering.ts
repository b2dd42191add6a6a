/** The routes that pause, resume and cancel a tournament, an exam or a comparison. */
import { z } from 'zod';
import { type Result, type ResumeRequest, resumeRequestSchema, type SteerAction } from '#contracts';
import type { Server } from '../gateway.ts';
import { httpError, ProblemError } from './problems.ts';
import { route } from './route.ts';

export interface Order {
  action: SteerAction;
  limits: ResumeRequest;
}

const ACTIONS = [
  ['pause', 'Start nothing more, and make no more calls'],
  ['resume', 'Go on, perhaps with other limits'],
  ['cancel', 'End it, and whatever it is running'],
] as const;

export function steeringRoutes(
  server: Server,
  prefix: string,
  { params, returns }: { params: z.ZodObject<{ id: z.ZodUUID }>; returns: z.ZodType },
  steer: (id: string, order: Order) => Promise<unknown>,
): void {
  for (const [action, summary] of ACTIONS) {
    const body = (action === 'resume' ? resumeRequestSchema : z.strictObject({})).nullish();
    server.post(`${prefix}/:id/${action}`, route({ summary, params, body, returns }), (request) =>
      steer(request.params.id, { action, limits: request.body ?? {} }),
    );
  }
}

/** Waits for the game-engine's answer to an order, and then reads the view. `name` is such as "exam <id>". */
export async function viewAfter<View>(
  steering: Promise<Result<null>>,
  name: string,
  read: () => Promise<View>,
): Promise<View> {
  const steered = await steering;
  if (!steered.ok && steered.problem.status !== 404) throw new ProblemError(steered.problem);
  // The engine sees only the log, which expires old events. What is found only in history gets a 409, not a 404.
  const view = await read();
  if (!steered.ok) throw httpError(409, `The ${name} has already ended.`);
  return view;
}
