import { z } from 'zod';
import { lenient } from '../search.ts';

export const roomsSearchSchema = z.object({ room: lenient(z.string().min(1).max(200)) });
