/** The model servers that the tests run. */
export const LLAMA_CPP = pinned('llama.cpp', '9222', { title: 'llama.cpp', executable: 'llama-server' });
export const OLLAMA = pinned('ollama', '0.24.0', { title: 'Ollama', executable: 'ollama' });

/** A conda package at one version, in its CPU build. Conda might otherwise choose a far larger GPU build. */
function pinned(name, version, { title, executable }) {
  return {
    title,
    executable,
    version,
    installName: `${name}-${version}`,
    condaSpec: `${name}=${version}=cpu*`,
  };
}
