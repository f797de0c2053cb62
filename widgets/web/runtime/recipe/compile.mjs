// node compile.mjs PYODIDE_FOLDER OPTIMIZE SOURCE.zip TARGET.zip
// Copies an archive with each NAME.py turned into NAME.pyc, by the very Python that will run it.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, optimize, source, target] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.FS.writeFile("source.zip", readFileSync(source));
python.runPython(`
import marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile, ZipInfo

with ZipFile("source.zip") as source, ZipFile("target.zip", "w") as target:
    for name in source.namelist():
        data = source.read(name)
        if name.endswith(".py"):
            code = compile(data, name, "exec", dont_inherit=True, optimize=${optimize})
            name, data = name + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
        target.writestr(ZipInfo(name), data)
`);
writeFileSync(target, python.FS.readFile("target.zip"));
