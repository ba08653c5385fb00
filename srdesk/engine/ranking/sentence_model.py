"""Where the sentence model is kept, and how it gets there."""

import os
from functools import partial
from pathlib import Path

from srdesk.engine.errors import UserError
from srdesk.engine.files import write_whole
from srdesk.engine.folders import user_folder
from srdesk.engine.progress import Progress

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")


def model_folder() -> Path:
    """SRDESK_MODEL names a folder to use instead of the downloaded copy."""
    return Path(os.environ.get("SRDESK_MODEL") or user_folder("models", "sentences"))


def model_is_here() -> bool:
    return all((model_folder() / name).is_file() for name in FILES)


def download_model(progress: Progress) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    for done, name in enumerate(FILES):
        progress.checkpoint("Downloading the sentence model", done, len(FILES))
        try:
            hf_hub_download(MODEL, name, local_dir=model_folder(), token=False)
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise UserError(
                f"The sentence model {MODEL} could not be downloaded ({type(error).__name__}). "
                "Check the connection and try again. Until then, words alone rank the records."
            ) from error


def copy_model(folder: Path) -> None:
    """For a computer without the internet: take the model from a folder that holds it."""
    for name in FILES:
        target, content = model_folder() / name, (folder / name).read_bytes()
        write_whole(target, partial(Path.write_bytes, data=content))
