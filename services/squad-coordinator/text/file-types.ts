/** The common file types of ripgrep's `--type`. */
import { accept, type Result, refuse } from '#contracts';

/** Each type's names, and its glob. */
const FILE_TYPES = {
  c: '*.[chH]',
  cpp: '*.{C,h,H,cc,hh,cpp,hpp,cxx,hxx,inl}',
  'cs csharp': '*.cs',
  css: '*.{css,scss}',
  csv: '*.csv',
  go: '*.go',
  html: '*.{htm,html,ejs}',
  java: '*.{java,jsp,jspx,properties}',
  js: '*.{js,jsx,cjs,mjs,vue}',
  json: '{*.json,composer.lock}',
  kotlin: '*.{kt,kts}',
  'md markdown': '*.{md,mdx,markdown,mdown,mkdn}',
  php: '*.{php,php3,php4,php5,phtml}',
  'py python': '*.{py,pyi}',
  ruby: '{*.rb,*.rbw,*.gemspec,Gemfile,Rakefile,config.ru}',
  rust: '*.rs',
  sh: '*.{sh,bash,bashrc,csh,ksh,tcsh,zsh,zshrc}',
  sql: '*.{sql,psql}',
  swift: '*.swift',
  toml: '{*.toml,Cargo.lock}',
  'ts typescript': '*.{ts,tsx,cts,mts}',
  txt: '*.txt',
  xml: '*.{xml,xhtml,xsd,xsl,xslt,dtd}',
  yaml: '*.{yaml,yml}',
};

export function globOfType(type: string): Result<string> {
  const glob = Object.entries(FILE_TYPES).find(([names]) => names.split(' ').includes(type))?.[1];
  const known = Object.keys(FILE_TYPES).join(' ').replaceAll(' ', ', ');
  return glob
    ? accept(glob)
    : refuse(400, `Grep does not know the type ${JSON.stringify(type)}. Use glob, or one of ${known}.`);
}
