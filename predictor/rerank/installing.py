"""Fetches the reranker's model and prepares its int8 copy. Nothing else here uses the network."""

import json
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from ..errors import PredictorError, missing_extra
from .folder import CHECKSUM, VOCABULARY, checksum, default_folder

REPOSITORY = "google-bert/bert-base-chinese"
_TENSORS, _CONFIG, _TOKENS = _FILES = ("model.safetensors", "config.json", "vocab.txt")
_SIZES = "412 MB to download, and 106 MB to keep"
_LIBRARIES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors")
_OLD_NAMES = {"LayerNorm.weight": "LayerNorm.gamma", "LayerNorm.bias": "LayerNorm.beta"}


def install(source: Path | None = None) -> str:
    """All is prepared beside its place and then renamed, so that a failure leaves nothing."""
    if not all(map(find_spec, _LIBRARIES)):
        raise missing_extra("the reranker", "rerank")
    folder = default_folder()
    try:
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        _remove_drafts(folder)
        with TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
            (draft := Path(scratch, "new")).mkdir()
            _prepare(source or _download(Path(scratch, "download")), draft)
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            draft.rename(folder)
    except OSError as error:
        raise PredictorError(
            f"cannot install the reranker in {folder}: {error.strerror or error}; "
            "check that the folder is writable and has 600 MB of room"
        ) from error
    return (
        f"Installed the reranker in {folder}. Programs use it from their next start.\n"
        "To turn it off: predictor config rerank false"
    )


def uninstall() -> str:
    _remove_drafts(folder := default_folder())
    if not folder.exists():
        return "The reranker is not installed."
    if folder.is_symlink():  # to a copy that others may share
        folder.unlink()
    else:
        shutil.rmtree(folder)
    return f"Removed {folder}."


def _remove_drafts(folder: Path) -> None:
    """An installation that was killed leaves one."""
    for draft in folder.parent.glob(f".{folder.name}-*"):
        shutil.rmtree(draft, ignore_errors=True)


def _download(folder: Path) -> Path:
    from huggingface_hub import hf_hub_download

    print(f"Fetching {REPOSITORY} (Apache-2.0): {_SIZES}.", file=sys.stderr, flush=True)
    try:
        for name in reversed(_FILES):
            hf_hub_download(
                REPOSITORY, name, local_dir=folder, cache_dir=folder / "cache", token=False
            )
    except Exception as error:  # the hub's, or those of whichever HTTP library it uses
        cause = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
        raise PredictorError(
            f"cannot download {REPOSITORY}: {cause}; check the connection and the disk's room, "
            "set HF_ENDPOINT to a mirror, or give --from FOLDER with a copy"
        ) from error
    return folder


def _prepare(source: Path, folder: Path) -> None:
    from safetensors import SafetensorError, safe_open

    from .bert import Bert
    from .graph import write_graph

    if missing := [name for name in _FILES if not (source / name).is_file()]:
        raise PredictorError(
            f"{source} has no {missing[0]}; give a folder with {', '.join(_FILES)} of {REPOSITORY}"
        )
    try:
        config = json.loads((source / _CONFIG).read_bytes())
        tokens = (source / _TOKENS).read_text("utf-8-sig").removesuffix("\n").split("\n")
        if config["model_type"] != "bert" or len(tokens) != config["vocab_size"]:
            raise ValueError("its configuration and vocabulary are not those of one BERT")
        # Pieces of words are half of the vocabulary, and no hanzi is ever one.
        kept = [number for number, token in enumerate(tokens) if not token.startswith("##")]
        (folder / VOCABULARY).write_text("\n".join([tokens[number] for number in kept]), "utf-8")
        tensors: Any = safe_open(source / _TENSORS, "np")
        names = {*tensors.keys()}

        def tensor(name: str) -> Any:
            for new, old in _OLD_NAMES.items() if name not in names else ():
                name = name.replace(new, old)
            return tensors.get_tensor(name).astype("float32")

        with tqdm(desc="preparing", total=config["num_hidden_layers"], disable=None) as bar:
            write_graph(tensor, config, kept, folder, bar.update)
        wrong, right = Bert(folder).fill("今天天", ("期", "气"), "很好。")
        if not wrong < right:
            raise ValueError("it does not know Chinese")
    except (SafetensorError, ValueError, LookupError, TypeError) as error:
        raise PredictorError(
            f"the model in {source} cannot be used: {error}; get a whole copy of {REPOSITORY}"
        ) from error
    (folder / CHECKSUM).write_text(checksum(folder))
