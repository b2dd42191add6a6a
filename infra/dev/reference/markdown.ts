/** JSON Schemas as Markdown tables. */

/** As much of JSON Schema as the pages show. `defaultText` stands for a default that differs between machines. */
export interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  defaultText?: string;
  const?: unknown;
  enum?: unknown[];
  format?: string;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema | boolean;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
}

export interface Field {
  name: string;
  schema: Schema;
  isRequired: boolean;
}

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  integer: 'whole number',
  boolean: '`true` or `false`',
  null: '`null`',
};
const FORMAT_WORDS: Record<string, string> = { uuid: 'UUID', uri: 'URL', 'date-time': 'time' };

export function page(title: string, ...blocks: string[]): string {
  const notice = '<!-- Written by `npm run reference`, from the schemas. Change those, and run it again. -->';
  return `${[`# ${title}`, notice, ...blocks].filter(Boolean).join('\n\n')}\n`;
}

export function code(value: unknown): string {
  return `\`${String(value)}\``;
}

/** A Markdown table without its empty columns, or '' if there are no rows. */
export function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const line = (cells: string[]): string =>
    `| ${cells
      .filter((_, column) => rows.some((row) => row[column]))
      .map((cell) => cell.replaceAll('|', '\\|').replace(/\s+/g, ' '))
      .join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

/** An object's fields, with those of the objects in it down to `depth`, as `outer.inner`. */
export function fieldsOf(schema: Schema, depth = 0): Field[] {
  const { properties = {}, required = [] } = choicesOf(schema).find((each) => each.properties) ?? {};
  return Object.entries(properties).flatMap(([name, field]) => [
    { name, schema: field, isRequired: required.includes(name) },
    ...(depth > 0 ? fieldsOf(field, depth - 1) : []).map((inner) => ({
      ...inner,
      name: `${name}.${inner.name}`,
    })),
  ]);
}

/** A table of fields that the user supplies, such as settings or a request's body. */
export function inputTable(heading: string, fields: Field[]): string {
  return table(
    [heading, 'Takes', 'Default', 'Meaning'],
    fields.map((field) => [code(field.name), typeText(field.schema), defaultText(field), meaningOf(field)]),
  );
}

/** A table of fields that the user receives, such as an event's. */
export function outputTable(fields: Field[]): string {
  return table(
    ['Field', 'Holds', 'Meaning'],
    fields.map((field) => {
      const type = typeText(field.schema) + (field.isRequired ? '' : ', if present');
      return [code(field.name), type, meaningOf(field)];
    }),
  );
}

export function choicesOf(schema: Schema): Schema[] {
  const types = Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : undefined;
  return (schema.anyOf ?? schema.oneOf ?? types)?.flatMap(choicesOf) ?? [schema];
}

function meaningOf({ schema }: Field): string {
  const text = [schema, ...choicesOf(schema)].find((each) => each.description)?.description ?? '';
  // Outside code, Markdown would take <id> for a tag.
  return text.replace(/`[^`]*`|</g, (found) => (found === '<' ? '&lt;' : found));
}

function defaultText({ schema, isRequired }: Field): string {
  if (schema.defaultText) return schema.defaultText;
  if (schema.default === undefined) return isRequired ? 'required' : '';
  if (String(schema.default).includes('\n')) return 'built in';
  const values = [schema.default].flat();
  return values.map((value) => code(typeof value === 'object' ? JSON.stringify(value) : value)).join(', ');
}

function typeText(schema: Schema): string {
  return [...new Set(choicesOf(schema).map(choiceText))].filter(Boolean).join(' or ');
}

function choiceText(schema: Schema): string {
  if (schema.const !== undefined) return code(schema.const);
  if (schema.enum) return [...new Set(schema.enum.map(code))].join(', ');
  const type = String(schema.type ?? '');
  if (schema.maxLength) return `text of up to ${schema.maxLength.toLocaleString('en')} characters`;
  if (type === 'array') {
    const item = typeof schema.items === 'object' ? typeText(schema.items) : '';
    return item ? `list (${item})` : 'list';
  }
  return (FORMAT_WORDS[schema.format ?? ''] ?? TYPE_WORDS[type] ?? type) + rangeText(schema);
}

/** A number's range in words. It omits the safe-integer bounds that zod gives every whole number. */
function rangeText({ minimum, maximum }: Schema): string {
  const bound = (word: string, value?: number): string =>
    value === undefined || Math.abs(value) >= Number.MAX_SAFE_INTEGER
      ? ''
      : ` ${word} ${value.toLocaleString('en')}`;
  const from = bound('from', minimum);
  return from + bound(from ? 'to' : 'up to', maximum);
}
