// The part of Emscripten's module that the worker uses. The bundler supplies the file.
declare module "highwater-engine" {
  export interface Module {
    _highwater_answer: (request: number) => number;
    _free: (pointer: number) => void;
    stringToNewUTF8: (text: string) => number;
    UTF8ToString: (pointer: number) => string;
  }
  export default function load(options: { wasmBinary: ArrayBuffer }): Promise<Module>;
}
