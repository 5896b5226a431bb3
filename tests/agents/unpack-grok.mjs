// grok's program is published compressed, and the rig runs it without the package's install script.
import { readFileSync, writeFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";

const program = `${import.meta.dirname}/node_modules/@xai-official/grok-linux-x64/bin/grok`;
writeFileSync(program, brotliDecompressSync(readFileSync(`${program}.br`)), { mode: 0o755 });
