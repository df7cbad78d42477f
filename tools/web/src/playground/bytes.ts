// Compressed text and binaries in base 64.

async function piped(bytes: BlobPart, stream: GenericTransformStream): Promise<ArrayBuffer> {
  return new Response(new Blob([bytes]).stream().pipeThrough(stream)).arrayBuffer();
}

export async function unpacked(base64: string): Promise<ArrayBuffer> {
  const letters = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place));
  return piped(bytes, new DecompressionStream("gzip"));
}

/** It can stand in a URL. */
export async function packed(text: string): Promise<string> {
  const bytes = new Uint8Array(await piped(text, new CompressionStream("gzip")));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
