import { z } from 'zod';
import { failure, type LocalTool, type ToolResult } from './local-tool.ts';

/** A tool whose input is checked against the schema that the model was shown. */
export function typedTool<Input>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input) => Promise<ToolResult>,
): LocalTool {
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return {
    name,
    description,
    inputSchema,
    async run(input): Promise<ToolResult> {
      const parsed = schema.safeParse(input);
      return parsed.success ? run(parsed.data) : failure(z.prettifyError(parsed.error));
    },
  };
}
