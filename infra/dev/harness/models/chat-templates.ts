/**
 * One chat format, in each server's template language. The tiny model sees only the prompt's last token, so a
 * template ends the prompt with a cue, which says what kind of reply is due.
 */
export const START_OF_MESSAGE = '<|im_start|>';
export const END_OF_MESSAGE = '<|im_end|>';

export const CUES = {
  /** No tools are offered, or there is no more to call. */
  answer: '<|answer|>',
  /** Tools are offered, and the conversation holds no tool's result yet. */
  firstCall: '<|first_call|>',
  /** A result has come back, and the tool that ends the work is offered. */
  lastCall: '<|last_call|>',
};

export interface TemplateFeatures {
  /** Whether the template has `<think>` markers, from which each server learns that the model thinks. */
  thinks: boolean;
  /** The tool that ends the work. Null leaves tools out of the template, as for a model that cannot call any. */
  lastTool: string | null;
}

/** Jinja, for llama.cpp, which derives its grammar and its parser for tool calls from how this prints them. */
export function jinjaTemplate({ thinks, lastTool }: TemplateFeatures): string {
  const tools = `{% if tools %}${START_OF_MESSAGE}system\n{{ tools | tojson }}${END_OF_MESSAGE}{% endif %}`;
  const thought = '{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}';
  const calls = [
    '{% for call in m.tool_calls or [] %}',
    '<tool_call>{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}</tool_call>',
    '{% endfor %}',
  ].join('');
  const cue = [
    `{% if tools and 'tool' not in messages | map(attribute='role') | list %}${CUES.firstCall}`,
    `{% elif tools and '"${lastTool}"' in tools | tojson %}${CUES.lastCall}`,
    `{% else %}${CUES.answer}{% endif %}`,
  ].join('');
  return [
    lastTool ? tools : '',
    `{% for m in messages %}${START_OF_MESSAGE}{{ m.role }}\n`,
    thinks ? thought : '',
    "{{ m.content or '' }}",
    lastTool ? calls : '',
    `${END_OF_MESSAGE}{% endfor %}`,
    `{% if add_generation_prompt %}${START_OF_MESSAGE}assistant\n${lastTool ? cue : CUES.answer}{% endif %}`,
  ].join('');
}

/** Go's text/template, for Ollama, which ignores the template in a model's file. */
export function goTemplate({ thinks, lastTool }: TemplateFeatures): string {
  const tools = `{{ if .Tools }}${START_OF_MESSAGE}system\n{{ json .Tools }}${END_OF_MESSAGE}{{ end }}`;
  const thought = '{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}';
  const calls = [
    '{{ if .ToolCalls }}{{ range .ToolCalls }}',
    '<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</tool_call>',
    '{{ end }}{{ end }}',
  ].join('');
  const cue = [
    '{{ $hasResult := false }}{{ range .Messages }}{{ if eq .Role "tool" }}{{ $hasResult = true }}{{ end }}{{ end }}',
    `{{ $canEnd := false }}{{ range .Tools }}{{ if eq .Function.Name "${lastTool}" }}{{ $canEnd = true }}{{ end }}{{ end }}`,
    `{{ if and .Tools (not $hasResult) }}${CUES.firstCall}`,
    `{{ else if $canEnd }}${CUES.lastCall}`,
    `{{ else }}${CUES.answer}{{ end }}`,
  ].join('');
  return [
    lastTool ? tools : '',
    `{{ range .Messages }}${START_OF_MESSAGE}{{ .Role }}\n`,
    thinks ? thought : '',
    '{{ .Content }}',
    lastTool ? calls : '',
    `${END_OF_MESSAGE}{{ end }}`,
    `${START_OF_MESSAGE}assistant\n${lastTool ? cue : CUES.answer}`,
  ].join('');
}
