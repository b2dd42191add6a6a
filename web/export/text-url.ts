/** A `data:` URL that downloads the text. */
export function textUrl(text: string, mediaType: string): string {
  // Half of a surrogate pair cannot be put in a URL.
  return `data:${mediaType};charset=utf-8,${encodeURIComponent(text.replace(/\p{Cs}/gu, '\ufffd'))}`;
}
