"""Bodies from files, and from whatever else stands for a body."""

from __future__ import annotations

import gzip
import importlib
import os
import tempfile
from pathlib import Path
from typing import Any

from . import _native
from .body import Body
from .cobra_models import from_cobra
from .errors import Error, FormatError, UnsupportedError
from .progress import Progress, Reporter

# A Body, a path or a cobra.Model.
Model = Any


def _read_bytes(name: str, contents: bytes, reporter: Reporter | None = None) -> object:
    """Reads a copy of a file, so that a pickled body does not depend on the file itself."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(contents)
        return _native.read_file(os.fsencode(path), reporter)


def _read_through_cobra(path: Path, contents: bytes, is_json: bool) -> Any:
    try:
        io = importlib.import_module("cobra.io")
    except ImportError as cause:
        raise UnsupportedError("reading SBML or COBRA JSON needs the package cobra") from cause
    try:
        if not is_json:
            return io.read_sbml_model(str(path))
        is_packed = contents.startswith(b"\x1f\x8b")
        return io.from_json(gzip.decompress(contents) if is_packed else contents)
    except MemoryError:
        raise
    except Exception as cause:
        raise FormatError(f"cobra cannot read the model: {cause.__cause__ or cause}") from cause


def read(path: str | os.PathLike[str], progress: Progress = None) -> Body:
    """Reads an LP, MPS, cdd or mesh file or, through cobra, SBML or COBRA JSON, gzipped or not."""
    file = Path(path)
    contents = file.read_bytes()
    extension = Path(file.name.lower().removesuffix(".gz")).suffix
    try:
        if extension in (".xml", ".sbml", ".json"):
            return from_cobra(_read_through_cobra(file, contents, extension == ".json"), progress)
        with Reporter(progress) as reporter:
            body = Body(_native.read_file, (os.fsencode(file),), reporter)
    except Error as error:
        error.args = (f"{file}: {error}",)
        raise
    body._description = _read_bytes, (file.name, contents)
    return body


def as_body(model: Model, progress: Progress = None) -> Body:
    """Gives the body for a Body, a path or a cobra.Model."""
    if isinstance(model, Body):
        return model
    if isinstance(model, (str, os.PathLike)):
        return read(model, progress)
    if hasattr(model, "reactions") and hasattr(model, "solver"):
        return from_cobra(model, progress)
    raise TypeError(f"expected a Body, a path or a cobra.Model, found {type(model).__name__}")
