"""Runs the trained model on onnxruntime and tokenizers, with no torch and no Django."""

from apps.analysis.model.decoding import Answer
from apps.analysis.model.file import SHIPPED, LabelSet
from apps.analysis.model.runtime import Model, Prediction

__all__ = ["SHIPPED", "Answer", "LabelSet", "Model", "Prediction"]
