/** How hard a position is: the look-ahead that its answer needs. Exams and tactical accuracy share these levels. */
import { z } from 'zod';

export const MAX_LEVEL = 12;
export const ALL_LEVELS = Array.from({ length: MAX_LEVEL }, (_, index) => index + 1);

export const levelSchema = z
  .int()
  .min(1)
  .max(MAX_LEVEL)
  .describe('The plies of look-ahead that the answer needs. 1 is a win in one, and 2 is a block.');
