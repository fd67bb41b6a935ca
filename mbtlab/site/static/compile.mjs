// Compiles the Python in each zip of this folder, in place. Node.js runs it, with the address of Pyodide.

const { loadPyodide } = await import(process.argv[2]);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packs", process.cwd());
pyodide.runPython(`
import importlib.util, io, marshal, pathlib, site, warnings, zipfile

warnings.simplefilter("ignore")
NEVER_CHECKED = (1).to_bytes(4, "little") + bytes(8)  # against its source: see PEP 552

for pack in pathlib.Path("/packs").glob("*.zip"):
    folder = "/lib/python" if pack.stem == "python" else site.getsitepackages()[0]
    compression = zipfile.ZIP_DEFLATED if pack.stem == "python" else zipfile.ZIP_STORED  # see packs.py
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(pack.read_bytes())) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            files = {name: content}
            if name.endswith(".py"):
                code = compile(content, f"{folder}/{name}", "exec", dont_inherit=True)
                compiled = importlib.util.MAGIC_NUMBER + NEVER_CHECKED + marshal.dumps(code)
                if pack.stem == "mbtlab":  # it keeps its source, parts of which go into exported tests
                    files[importlib.util.cache_from_source(name)] = compiled
                else:
                    files = {name + "c": compiled}
            for file, content in files.items():
                new.writestr(zipfile.ZipInfo(file), content, compression)
    pack.write_bytes(result.getvalue())
`);
