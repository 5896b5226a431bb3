// grok's program is published compressed, and its own install script, which is not run, would
// unpack it into the user's home folder.
const fs = require("node:fs");
const zlib = require("node:zlib");

const program = `${__dirname}/node_modules/@xai-official/grok-linux-${process.arch}/bin/grok`;
fs.writeFileSync(program, zlib.brotliDecompressSync(fs.readFileSync(`${program}.br`)), {
  mode: 0o755,
});
