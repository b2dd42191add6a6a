import { z } from 'zod';
import { agentsFileSchema } from './definitions.ts';
import { forEditors } from './fields.ts';

/** The JSON Schema of agora.yaml, for editors. Rules that span several keys are checked only by the runner. */
export function agentsFileJsonSchema(): z.core.JSONSchema.JSONSchema {
  const schema = z.toJSONSchema(agentsFileSchema, {
    // Draft 7 is the newest version of JSON Schema that all editors support.
    target: 'draft-7',
    io: 'input',
    override({ zodSchema, jsonSchema }): void {
      Object.assign(jsonSchema, forEditors.get(zodSchema));
      if (zodSchema instanceof z.ZodObject) jsonSchema.required = requiredKeysOf(zodSchema);
    },
  });
  return { title: 'agora.yaml', ...schema };
}

function requiredKeysOf({ shape }: z.ZodObject): string[] {
  return Object.keys(shape).filter((key) => !z.safeParse(shape[key], undefined).success);
}
