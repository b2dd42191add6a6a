import { z } from 'zod';
import { matchIdSchema } from '#contracts';

export const matchParamsSchema = z.object({ id: matchIdSchema });
