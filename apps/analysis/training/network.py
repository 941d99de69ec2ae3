"""One encoder with a head for each label set and one for entities."""

from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torchcrf import CRF

from apps.analysis.training.dataset import Dataset, Tasks

# A text has about a dozen words to tag and one label in a set. These keep either from drowning the other.
WEIGHTS = {"tags": 0.4, "vector": 2.0}


class Network(torch.nn.Module):
    def __init__(self, encoder: Any, tasks: Tasks) -> None:
        super().__init__()
        self.encoder = encoder
        self.tasks = tasks
        self.dropout = torch.nn.Dropout(0.1)
        # All heads are columns of one layer, applied to each token. A label's score is its mean over tokens.
        self.heads = torch.nn.Linear(encoder.config.hidden_size, tasks.labels + tasks.tags)
        self.crf = CRF(tasks.tags, batch_first=True)
        for transitions in self.crf.parameters():
            torch.nn.init.zeros_(transitions)  # Left so, the CRF has no say in decoding.

    def forward(self, batch: Dataset) -> dict[str, torch.Tensor]:
        """Returns what the targets of a `Dataset` are compared with, under the same names."""
        mask = batch.ids >= 0
        states = self.encoder(input_ids=batch.ids.clamp(min=0), attention_mask=mask.long())[0]
        heads = self.heads(self.dropout(states)).float()
        shares = (mask / mask.sum(dim=1, keepdim=True))[:, :, None]
        anchors = batch.anchors.clamp(min=0)[:, :, None].expand(-1, -1, self.tasks.tags)
        return {
            "scores": (heads[:, :, : self.tasks.labels] * shares).sum(dim=1),
            "tags": heads[:, :, self.tasks.labels :].gather(1, anchors),
            "vector": (states * shares).sum(dim=1),
        }

    def loss(self, batch: Dataset, outputs: dict[str, torch.Tensor], crf: bool) -> torch.Tensor:
        """Each known target counts once, and an unknown one not at all."""
        losses = []
        for each, columns in self.tasks.columns():
            scores, target = outputs["scores"][:, columns], batch.targets["scores"][:, columns]
            if each.multi:
                loss = functional.binary_cross_entropy_with_logits(
                    scores, target.nan_to_num(), reduction="none"
                )
                losses.append((loss * ~target.isnan()).sum())
            else:
                losses.append(-(target.nan_to_num() * scores.log_softmax(dim=1)).sum())
        if self.tasks.kinds:
            losses.append(WEIGHTS["tags"] * self._tag_loss(batch, outputs["tags"], crf))
        if "vector" in batch.targets:
            target = batch.targets["vector"]
            likeness = functional.cosine_similarity(outputs["vector"], target.nan_to_num())
            losses.append(WEIGHTS["vector"] * ((1 - likeness) * ~target[:, 0].isnan()).sum())
        return torch.stack(losses).sum() / len(batch)

    def _tag_loss(self, batch: Dataset, emissions: torch.Tensor, crf: bool) -> torch.Tensor:
        target = batch.targets["tags"]
        known = (batch.anchors >= 0) & ~target[:, :, 0].isnan()
        if not crf:
            return -((target.nan_to_num() * emissions.log_softmax(dim=2)).sum(dim=2) * known).sum()
        mask = known.clone()
        mask[:, 0] = True  # pytorch-crf wants a first word in every row. Rows with none are dropped below.
        likelihood = self.crf(emissions, target.nan_to_num().argmax(dim=2), mask, reduction="none")
        return -(likelihood * known[:, 0]).sum()

    def transitions(self) -> np.ndarray:
        """The CRF's scores in the form that `best_paths` takes."""
        table = functional.pad(self.crf.transitions.detach(), (0, 1, 0, 1))
        table[-1, :-1], table[:-1, -1] = (
            self.crf.start_transitions.detach(),
            self.crf.end_transitions.detach(),
        )
        return table.cpu().numpy()
