"""The engine's bitcode is data, and the compiler reads its own source."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

_TOOLS = ("outplay.cli", "outplay.web", "outplay.export", "outplay.__main__")

datas = collect_data_files("outplay", excludes=["**/routines", "web", "export", "cli"])
datas += collect_data_files(
    "outplay", True, includes=["__main__.py"]
)  # part of the source's digest
hiddenimports = collect_submodules("outplay", lambda name: not name.startswith(_TOOLS))
module_collection_mode = {"outplay": "pyz+py"}
# An application that wants one of these extras imports it itself.
excludedimports = [
    *("chess", "dask", "distributed", "easyAI", "IPython", "matplotlib", "numba", "pyspiel"),
    *("fastapi", "scipy", "uvicorn", "wasmtime", "ziglang"),
]
