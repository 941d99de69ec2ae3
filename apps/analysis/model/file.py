"""The model file: a zip of a manifest, a tokenizer and an ONNX graph. Its checksums reveal damage."""

import json
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path

from newsmonitor.errors import UserError

FORMAT = 1
SHIPPED = Path(__file__).with_name("headlines.model")


@dataclass(frozen=True)
class LabelSet:
    slug: str
    labels: list[str]
    multi: bool = False
    temperature: float = 1.0  # Divides the scores, so that confidences are calibrated.


@dataclass(frozen=True)
class Manifest:
    version: str
    encoder: str  # Vectors can be compared only between files that agree on this.
    sets: list[LabelSet]
    kinds: list[str]
    transitions: list[list[float]]  # See `decoding.best_paths`.


@dataclass(frozen=True)
class ModelFile:
    manifest: Manifest
    tokenizer: bytes
    graph: bytes

    @classmethod
    def read(cls, path: Path) -> ModelFile:
        try:
            handle = path.open("rb")
        except OSError as error:
            raise UserError(f"Cannot read the model file {path}: {error.strerror}.") from error
        try:
            with handle, zipfile.ZipFile(handle) as archive:
                fields = json.loads(archive.read("manifest.json"))
                if (found := fields.pop("format")) != FORMAT:
                    raise UserError(f"The model file {path} has format {found}; this version reads {FORMAT}.")
                fields["sets"] = [LabelSet(**each) for each in fields["sets"]]
                return cls(Manifest(**fields), archive.read("tokenizer.json"), archive.read("graph.onnx"))
        except UserError:
            raise
        except Exception as error:  # What zipfile raises depends on which byte is wrong.
            raise damaged(path, error) from error

    def write(self, path: Path) -> None:
        """Replaces `path` by rename, so that a reader never meets half a file."""
        members = {
            "manifest.json": json.dumps({"format": FORMAT, **asdict(self.manifest)}).encode(),
            "tokenizer.json": self.tokenizer,
            "graph.onnx": self.graph,
        }
        partial = path.with_name(f"{path.name}.partial")
        # Not compressed: inflating would delay the first label by more than the bytes are worth.
        with zipfile.ZipFile(partial, "w") as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), content)
        partial.replace(path)


def damaged(path: Path, error: Exception) -> UserError:
    cause = str(error).partition("\n")[0][:120]
    return UserError(f"The model file {path} is damaged ({cause}). Install or train it again.")
