import type { Option } from 'commander';
import { z } from 'zod';
import { ConfigError } from '#kit';

export interface Suite {
  /** Its flags, whose names no other suite may use. */
  options?: Option[];
  /** Too long for a bare `npm run bench`: it runs only when named. */
  isLong?: boolean;
  /** Is given the value of every flag, by its name in camel case. False if a target is missed. */
  run(options: object): Promise<boolean>;
}

export function readOptions<Options>(schema: z.ZodType<Options>, given: object): Options {
  const parsed = schema.safeParse(given);
  if (!parsed.success) throw new ConfigError(z.prettifyError(parsed.error));
  return parsed.data;
}
