/**
 * The markers that each model family puts around its reasoning, based on the parsers of vLLM and llama.cpp. Some
 * servers drop special tokens and leave only the plain words between them, so those forms are listed too. Every
 * repetition is bounded, to keep matching linear.
 */

export interface Family {
  start: RegExp;
  /** A marker that ends the reasoning even with no start marker, which many chat templates put in the prompt. */
  end: RegExp;
  /** A marker that ends the reasoning only after this family's start marker. Anywhere else it is ignored. */
  weakEnd?: RegExp;
  /**
   * How to read a start marker that has no end marker. By default the reply was cut off. `prose`: the marker is
   * ordinary words, so ignore it. `merged`: the server dropped the token between the reasoning and the answer.
   */
  withoutEnd?: 'prose' | 'merged';
}

/** XML-like tags. The name may have a vendor's prefix or suffix, as `<seed:think>` and `<think:opensource>` do. */
function tags(names: string): Family {
  const rest = `(?:\\w{1,12}[:|_])?(?:${names})(?:[:_][\\w.-]{1,40})?(?: [^<>\\n]{0,80})?>`;
  return { start: new RegExp(`<${rest}`, 'gi'), end: new RegExp(`</${rest}`, 'gi') };
}

/** The header of a message in the Harmony format. gpt-oss sometimes names the commentary channel before the real one. */
function harmonyHeader(channel: string): string {
  const role = '(?:<\\|start\\|> ?assistant ?)?';
  const strayChannel = '(?:<\\|channel\\|>commentary(?: to=assistant)?)?';
  const attributes = '[^<\\n]{0,80}(?:<\\|constrain\\|>[ \\w]{0,20})?';
  return `${role}${strayChannel}<\\|channel\\|> ?${channel}${attributes}<\\|message\\|>`;
}

export const FAMILIES: readonly Family[] = [
  // Markers of DeepSeek, Qwen, GLM, Kimi K2, MiniMax, Seed, Hunyuan, ERNIE, Nemotron, OLMo, Step, EXAONE and others.
  { ...tags('think|thinking|thoughts?'), weakEnd: /\[BEGIN FINAL RESPONSE\]/g },
  // Tags that a custom prompt may ask the model to use.
  tags('reasoning|reflection|analysis|scratchpad'),
  // Markers of Magistral and Ministral, Kimi VL, and Pangu.
  { start: /\[think\]|◁think▷|\[unused16\]/gi, end: /\[\/think\]|◁\/think▷|\[unused17\]/gi },
  // Markers of gpt-oss, Beam, and LLM-jp, which puts a space after each token.
  {
    start: new RegExp(harmonyHeader('analysis'), 'g'),
    end: new RegExp(`(?:<\\|(?:end|constrain)\\|> ?)?${harmonyHeader('final')}`, 'g'),
    weakEnd: /<\|end\|>|<\|start\|> ?assistant/g,
  },
  {
    start: /^\s{0,9}(?:assistant)?analysis(?![\s:,.])|^ analysis |assistantanalysis/g,
    end: /assistantfinal|(?<=[.!?。] ?)assistant final |^\s{0,9}final(?=[\dA-Z{*])/g,
    weakEnd: /assistant ?commentary|assistant final /g,
  },
  // Markers of Muse. The model sometimes leaves out the tokens before a header, or the recipient of its answer.
  {
    start: /(?:^ ?|(?:<\|start\|>)?assistant )to=self(?:<\|message\|>)?|to=self<\|message\|>/g,
    end: /(?:^ ?|(?:<\|eom\|>)?(?:<\|start\|>)?assistant )to=user(?:<\|message\|>)?|(?:<\|eom\|>)?(?:to=user|<\|start\|>assistant)<\|message\|>/g,
    weakEnd: /<\|eom\|>(?:<\|start\|>assistant to=commentary<\|message\|>)?/g,
  },
  // Markers of Cohere's Command and North.
  {
    start: /<\|START_THINKING\|>/g,
    end: /<\|END_THINKING\|>|<\|START_(?:RESPONSE|TEXT)\|>/g,
  },
  // Markers of Gemma 4.
  { start: /<\|channel>(?:\s?thought)?/g, end: /<channel\|>/g },
  { start: /^thought\n/g, end: /<channel\|>|(?<=^thought\n)(?=\s{0,9}\d\W{0,9}$)/g, withoutEnd: 'merged' },
  // Markers of Kimi K3.
  {
    start: /<\|open\|>\s?think\s?<\|sep\|>/g,
    end: /<\|close\|>\s?think\s?<\|sep\|>|<\|open\|>\s?response\s?<\|sep\|>/g,
  },
  // Markers of Inkling.
  {
    start: /(?:<\|message_model\|>)?<\|content_thinking\|>/g,
    end: /<\|end_message\|>(?:<\|message_model\|>)?<\|content_text\|>/g,
    weakEnd: /<\|end_message\|>|<\|content_text\|>/g,
  },
  // Markers of Solar Open.
  {
    start: /<\|think(?::start)?\|>/g,
    end: /<\|(?:think:end|\/think)\|>|(?:<\|end\|>)?(?:<\|begin\|>assistant)?<\|content\|>|(?<=[.!?。\d])assistant(?=[\dA-Z{*])/g,
  },
  // Markers of PLaMo, and what remains of PLaMo's and Kimi K3's markers when a server drops special tokens.
  {
    start: /<\|plamo:begin_think:plamo\|>|^think(?=[A-Z])/g,
    end: /<\|plamo:end_think:plamo\|>|thinkresponse|(?<=[.!?。\n])think(?=\n{0,2}[\dA-Z{*]|$)/g,
  },
  // Markers of OpenThinker and Sky-T1, and MedGemma.
  { start: /<\|begin_of_thought\|>|<unused94>(?:thought)?/g, end: /<\|end_of_thought\|>|<unused95>/g },
  // Markers of Apertus.
  { start: /<\|inner_prefix\|>/g, end: /<\|inner_suffix\|>/g },
  // Markers of HyperCLOVA X.
  {
    start: /^\/think\n/g,
    end: /<\|im_end\|>\n<\|im_start\|>assistant|\nassistant\n/g,
  },
  // Markers of Apriel.
  { start: /^\s{0,9}Here are my reasoning steps:/g, end: /\[BEGIN FINAL RESPONSE\]/g, withoutEnd: 'prose' },
  // Markers of Granite 3.2.
  {
    start: /Here(?: is|['’]s) my thought process:/g,
    end: /Here(?: is|['’]s) my response:/g,
    withoutEnd: 'prose',
  },
  // Markers that the programs `ollama run` and `llama-cli` print.
  { start: /^\s{0,9}Thinking\.\.\.\r?\n/g, end: /^\.\.\.done thinking\.$/gm, withoutEnd: 'prose' },
  { start: /\[Start thinking\]/g, end: /\[End thinking\]/g },
];
