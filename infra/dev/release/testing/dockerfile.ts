import { readFileSync } from 'node:fs';
import { Copy, DockerfileParser, Entrypoint, Env, From, type Instruction } from 'dockerfile-ast';

export type Step =
  | { kind: 'COPY'; from: string | undefined; sources: string[]; destination: string }
  | { kind: 'ENV'; variables: [name: string, value: string][] }
  | { kind: 'ENTRYPOINT'; command: string[] }
  | { kind: 'RUN' | 'USER' | 'WORKDIR'; text: string };

export interface Stage {
  /** Another stage's name, or an image. */
  from: string;
  steps: Step[];
}

/** Parses a Dockerfile into its stages, by name. Throws on an instruction that these tests cannot simulate. */
export function readStages(dockerfile: string): Map<string, Stage> {
  const stages = new Map<string, Stage>();
  let steps: Step[] = [];
  for (const instruction of DockerfileParser.parse(readFileSync(dockerfile, 'utf8')).getInstructions()) {
    if (instruction instanceof From) {
      steps = [];
      stages.set(instruction.getBuildStage() ?? '', { from: instruction.getImage() ?? '', steps });
    } else {
      steps.push(stepOf(instruction));
    }
  }
  return stages;
}

function stepOf(instruction: Instruction): Step {
  const kind = instruction.getKeyword();
  const words = instruction.getArguments().map((argument) => argument.getValue());
  if (instruction instanceof Copy) {
    const from = instruction.getFromFlag()?.getValue() ?? undefined;
    return { kind: 'COPY', from, sources: words.slice(0, -1), destination: words.at(-1) ?? '' };
  }
  if (instruction instanceof Env) {
    return {
      kind: 'ENV',
      variables: instruction.getProperties().map((it) => [it.getName(), it.getValue() ?? '']),
    };
  }
  if (instruction instanceof Entrypoint) return { kind: 'ENTRYPOINT', command: JSON.parse(words.join(' ')) };
  if (kind === 'RUN' || kind === 'USER' || kind === 'WORKDIR') return { kind, text: words.join(' ') };
  throw new Error(`The rehearsal does not know the instruction ${kind}.`);
}
